#include "parsers/formats/pytest_evidence.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "parsers/errors/python_error.h"
#include "parsers/errors/rerun.h"

namespace faultline::pytest {
namespace {

/// A test that some line names, and the best that is known of its failure.
struct Named {
  Failure failure;
  Status status;
  bool has_section = false;
  bool is_in_progress = false;
};

class Reconciler {
 public:
  explicit Reconciler(Evidence evidence) : evidence_(std::move(evidence)) {}

  std::vector<Failure> run() && {
    tests_.reserve(evidence_.shown());
    by_id_.reserve(evidence_.shown());
    for (const Section& section : evidence_.sections) titles_.insert(section.title);
    for (const Mention& mention : evidence_.progress) {
      name(mention.text, mention).is_in_progress = true;
    }
    for (const Mention& mention : evidence_.summary) read_summary(mention);
    // A test's own failure says more than the error in its teardown, or an earlier attempt.
    for (const Status status : {Status::failed, Status::error, Status::rerun}) {
      for (Section& section : evidence_.sections) {
        if (section.status == status) attach(section);
      }
    }
    attach_one_liners();
    drop_impostors(Status::failed, evidence_.totals ? evidence_.totals->failed : npos);
    drop_impostors(Status::error, evidence_.totals ? evidence_.totals->errors : npos);

    std::vector<Failure> failures;
    failures.reserve(tests_.size() + further_.size());
    for (Named& test : tests_) {
      if (test.status == Status::other) continue;
      test.failure.flaky = test.status == Status::rerun;
      if (const auto printed = evidence_.printed.extract(test.failure.test)) {
        explain(test.failure, printed.mapped());
      }
      failures.push_back(complete(std::move(test.failure)));
    }
    std::ranges::move(further_, std::back_inserter(failures));
    return failures;
  }

 private:
  Named& name(std::string_view id, const Mention& mention) {
    const auto [entry, is_new] = by_id_.emplace(id, tests_.size());
    if (is_new) {
      if (!titles_.empty()) by_title_[title_of(id)].push_back(tests_.size());
      tests_.push_back({{.test = std::string(id), .line = mention.line}, mention.status});
    }
    Named& test = tests_[entry->second];
    if (test.status == Status::rerun) test.status = mention.status;
    if (mention.duration) test.failure.duration = mention.duration;
    return test;
  }

  void read_summary(const Mention& mention) {
    auto [id, text] = split_summary(mention.text, [this](std::string_view candidate) {
      return by_id_.contains(candidate) ||
             (!titles_.empty() && titles_.contains(title_of(candidate)));
    });
    Failure& failure = name(id, mention).failure;
    if (!failure.message.text.empty()) return;
    const bool cut = consume_suffix(text, "...");
    failure.message = python_message(text);
    failure.message.cut = cut && !text.empty();
    failure.line = mention.line;
  }

  /// The tests that a heading may name. A subtest's heading goes on after the name.
  const std::vector<std::size_t>* tests_titled(std::string_view title) const {
    for (std::size_t end = title.size(); end != npos && end > 0; end = title.rfind(' ', end - 1)) {
      const auto found = by_title_.find(title.substr(0, end));
      if (found != by_title_.end()) return &found->second;
    }
    return nullptr;
  }

  void attach(Section& section) {
    const std::string_view headline = section.failure.message.headline();
    if (const auto id = after(headline, "crashed while running '"); id.size() > 1) {
      Named& test = name(id.substr(0, id.size() - 1), {section.status});
      section.failure.kind = Kind::crash;
      section.failure.message.gist = "worker crashed";
      section.failure.message.site = test.failure.test;
      if (const std::optional<Clue> crash = take_crash_of(test.failure.test)) {
        section.failure.message = crash->message;
      }
      return fill(test, section);
    }
    const std::vector<std::size_t>* candidates = tests_titled(section.title);
    if (candidates == nullptr) return fill(name(id_from(section), {section.status}), section);

    // Tests in different files may share a title; their sections come in the same order.
    Named* best = nullptr;
    for (const std::size_t index : *candidates) {
      Named& test = tests_[index];
      if (test.has_section) continue;
      if (best == nullptr) best = &test;
      if (section.first_file.ends_with(before(test.failure.test, "::"))) return fill(test, section);
    }
    if (best != nullptr) {
      fill(*best, section);
    } else if (evidence_.summary.empty() && evidence_.progress.empty()) {
      fill(name(id_from(section), {section.status}), section);
    } else {
      fill(tests_[candidates->back()], section);
    }
  }

  /// The first crash whose stack shows the test, or else the only one if it shows no test.
  std::optional<Clue> take_crash_of(std::string_view id) {
    std::vector<Clue>& crashes = evidence_.crashes;
    const std::string_view function = before(id, "[").substr(before(id, "[").rfind(':') + 1);
    auto found = std::ranges::find_if(crashes, [&](const Clue& crash) {
      return after(crash.test, "::") == function &&
             file_name_of(before(crash.test, "::")) == file_name_of(before(id, "::"));
    });
    const bool is_unclaimed = crashes.size() == 1 && crashes[0].test.empty() && !has_taken_crash_;
    if (found == crashes.end() && is_unclaimed) found = crashes.begin();
    has_taken_crash_ = true;
    if (found == crashes.end()) return std::nullopt;
    Clue crash = std::move(*found);
    crashes.erase(found);
    return crash;
  }

  /// The id of a test that only its section names.
  static std::string id_from(const Section& section) {
    const std::string& file = section.first_file;
    const std::string_view base = before(before(section.title, "["), " ");
    const bool is_own_file = section.status == Status::failed && !file.starts_with('/') &&
                             contains(file_name_of(file), "test") && !contains(file, "conftest");
    if (!is_own_file) return section.title;
    const bool has_parameters =
        section.title.size() > base.size() && section.title[base.size()] == '[';
    return concat({file, "::", replace_all(base, ".", "::"),
                   has_parameters ? std::string_view(section.title).substr(base.size()) : ""});
  }

  void fill(Named& test, Section& section) {
    const bool is_further = std::exchange(test.has_section, true);
    if (section.failure.message.text.empty()) return;
    section.failure.test = test.failure.test;
    if (is_further) {
      if (section.status != Status::rerun) further_.push_back(std::move(section.failure));
      return;
    }
    section.failure.duration = test.failure.duration;
    test.failure = std::move(section.failure);
  }

  /// Matches the lines of `--tb=line` to tests. They come in the order of the failed tests, but a
  /// test that raised nothing has none.
  void attach_one_liners() {
    constexpr std::ptrdiff_t look_ahead = 3;
    auto next = evidence_.one_liners.begin();
    const auto end = evidence_.one_liners.end();
    for (Named& test : tests_) {
      if (test.status != Status::failed || test.has_section) continue;
      const auto limit = next + std::min(look_ahead, end - next);
      const auto found = std::find_if(next, limit, [&](const Failure& candidate) {
        return candidate.message.text.starts_with(test.failure.message.text);
      });
      if (found == limit) continue;
      test.failure.message = std::move(found->message);
      test.failure.line = found->line;
      next = found + 1;
    }
  }

  /// A line of a long message, or of a test's output, can look like a summary line.
  void drop_impostors(Status status, std::uint64_t reported) {
    auto named =
        static_cast<std::uint64_t>(std::ranges::count(evidence_.summary, status, &Mention::status));
    for (Named& test : tests_) {
      if (named > reported && test.status == status && !test.has_section && !test.is_in_progress) {
        test.status = Status::other;
        --named;
      }
    }
  }

  static Failure complete(Failure failure) {
    add_test_context(failure.message, failure.test);
    if (failure.message.text.starts_with("Failed: Timeout")) failure.kind = Kind::timeout;
    if (failure.rerun.empty() && contains_any(failure.test, {"::", "/", ".py"})) {
      failure.rerun = rerun_command("pytest", failure.test);
    }
    return failure;
  }

  template <typename Value>
  using Map = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

  Evidence evidence_;
  std::vector<Named> tests_;
  std::vector<Failure> further_;
  bool has_taken_crash_ = false;
  Map<std::size_t> by_id_;
  Map<std::vector<std::size_t>> by_title_;
  std::unordered_set<std::string> titles_;
};

}  // namespace

std::uint64_t Evidence::shown() const {
  const auto counts = [](const auto& item) { return item.status != Status::rerun; };
  return std::max({std::ranges::count_if(progress, counts), std::ranges::count_if(summary, counts),
                   std::ranges::count_if(sections, counts)});
}

std::vector<Failure> reconcile(Evidence evidence) { return Reconciler(std::move(evidence)).run(); }

}  // namespace faultline::pytest
