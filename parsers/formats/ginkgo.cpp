// Ginkgo 1 and 2. A spec is named by its containers and its own text, with spaces between. Each
// spec that has something to show gets a block between lines of dashes.

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

/// Reads the name and the error in one spec's block.
class SpecBlock {
 public:
  /// Call at the line that gives the spec's result. Its name follows, unless it came before.
  void begin_result() {
    announced_ = std::exchange(name_, {});
    unplaced_.clear();
    has_result_ = true;
    part_ = Part::name;
  }

  void read(std::string_view text, LineNumber line) {
    static const Pattern tagged(R"(^\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\] (.*))");
    text = trim_left(text);
    const auto found = text.starts_with('[') && !is_tagged_ ? tagged.find(text) : std::nullopt;
    if (found && !(*found)[1].starts_with("in [")) {
      message_ = {};
      is_tagged_ = true;
      part_ = Part::message;
      read_message((*found)[1], line);
    } else if (part_ == Part::name) {
      read_name(text);
    } else if (part_ == Part::message) {
      read_message(text, line);
    } else if (part_ == Part::output && text.starts_with("<< ")) {
      part_ = Part::message;
    } else if (part_ == Part::stack) {
      read_frame(text);
    }
  }

  const std::string& name() const { return name_.empty() ? announced_ : name_; }
  LineNumber line() const { return line_; }

  Message message() const {
    Message message = message_;
    // Gomega puts each value on a line of its own, below a first line that says little.
    message.gist = replace_all(clip(message.text, Message::max_bytes / 4), "\n", " ");
    return message;
  }

 private:
  enum class Part : std::uint8_t { name, output, message, stack, rest };

  /// Each piece of a name has its place in the source on the line below.
  void read_name(std::string_view text) {
    static const Pattern place(R"(^(?:\[\w+\] )?\S+\.go:\d+$)");
    static const Pattern node_type(
        R"((?:TOP-LEVEL |\[Top Level\] )?\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup[^]]*)\] ?)");
    if (place.matches(text)) {
      node_type.replace(unplaced_, "");
      if (!unplaced_.empty()) {
        extend(name_, " ", clip(trim(unplaced_), remainder_of(Message::max_bytes, name_.size())));
      }
      unplaced_.clear();
    } else if (text.empty() || !unplaced_.empty()) {
      part_ = has_result_ && !is_tagged_ ? Part::message : Part::rest;
    } else {
      unplaced_ = text;
    }
  }

  void read_message(std::string_view text, LineNumber line) {
    static const Pattern place(R"(^(?:In \[.*\] at: )?(\S+\.go):(\d+)(?: @ .*)?$)");
    if (text.empty()) return;
    if (text == "Test Panicked") {
      has_panicked_ = true;
    } else if (text == "Full Stack Trace") {
      part_ = Part::stack;
    } else if (const auto found = place.find(text)) {
      // A panic's value follows its place, which is most often inside the runtime.
      if (has_panicked_) return;
      set_place((*found)[1], (*found)[2]);
      part_ = Part::rest;
    } else if (text.ends_with(" >>") && message_.text.empty()) {
      part_ = Part::output;
    } else {
      if (message_.text.empty()) line_ = line;
      message_.append(has_panicked_ && message_.text.empty() ? concat({"panic: ", text}) : text);
    }
  }

  void read_frame(std::string_view text) {
    static const Pattern frame(R"(^(\S+\.go):(\d+)(?: \+0x\w+)?$)");
    const auto found = frame.find(text);
    if (!found || contains_any(text, {"/runtime/", "/onsi/"})) return;
    set_place((*found)[1], (*found)[2]);
    part_ = Part::rest;
  }

  void set_place(std::string_view file, std::string_view line) {
    message_.location = concat({file, ":", line});
    message_.site = file_name_of(file);
  }

  Part part_ = Part::name;
  std::string name_;
  std::string announced_;  // the name that a verbose run prints before the spec's output
  std::string unplaced_;   // a line that is a piece of the name if a place follows it
  Message message_;
  LineNumber line_ = 0;
  bool has_result_ = false;
  bool is_tagged_ = false;  // the message began with its state, as it does since version 2.5
  bool has_panicked_ = false;
};

/// It never captures a line, because `go test` must see the end of a package that crashes.
class Ginkgo final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const std::string_view text = line.text;
    if (text.starts_with("Running Suite: ")) {
      finish();
      begin_suite();
    } else if (text == "------------------------------") {
      close_block();
    } else if (!read_result(line) && !read_summary(text) && suite_) {
      block_.read(text, line.number);
    }
    return suite_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    if (suite_) end_suite({.cut_short = true});
  }

 private:
  struct Suite {
    Mark start;
    std::uint64_t planned = 0;
    std::uint64_t kept = 0;
    /// The failures of each spec, which wait for the counts to show whether a retry passed.
    std::map<std::string, std::vector<Failure>> failed;
  };

  static constexpr std::uint64_t max_failures = 100'000;

  void begin_suite() {
    if (suite_) return;
    sink().recognise();
    sink().begin_span({}, sink().mark_before());
    suite_ = Suite{.start = sink().mark_before()};
    block_ = {};
    block_start_ = suite_->start;
  }

  bool read_result(const Line& line) {
    static const Pattern result(
        R"(^(?:(?:[•↺]|\[\w+Suite\]) (?:\[(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED|FLAKEY)[^]]*\].* )?)"
        R"(|(?:•[!.]* )?(Failure|Panic|Timeout) (?:in Spec .* )?)\[([\d.]+) seconds\]$)");
    const auto found = line.text.ends_with(" seconds]") ? result.find(line.text) : std::nullopt;
    if (!found) return false;
    const std::string state = concat({(*found)[1], (*found)[2]});
    if (!suite_ && (state.empty() || state == "FLAKEY")) return true;
    begin_suite();
    result_ = Failure{.line = line.number, .duration = parse_seconds((*found)[3])};
    result_->flaky = state == "FLAKEY";
    if (is_any_of(state, {"TIMEDOUT", "Timeout"})) result_->kind = Kind::timeout;
    has_passed_ = state.empty();
    block_.begin_result();
    return true;
  }

  void close_block() {
    const SpecBlock block = std::exchange(block_, {});
    const Mark start = std::exchange(block_start_, sink().mark());
    if (!result_) return;
    Failure failure = *std::exchange(result_, std::nullopt);
    failure.test = block.name();
    if (failure.test.empty()) return;
    if (has_passed_) return sink().pass_test(failure.test, failure.duration, start);
    sink().claim(start);
    failure.message = block.message();
    if (block.line() != 0) failure.line = block.line();
    if (failure.flaky) {
      sink().fail_test(std::move(failure));
    } else if (++suite_->kept <= max_failures) {
      suite_->failed[failure.test].push_back(std::move(failure));
    }
  }

  bool read_summary(std::string_view text) {
    static const Pattern counts(R"(^(SUCCESS|FAIL)!( - .*)? -- (?:\d+ Passed|A BeforeSuite))");
    if (suite_ && text.starts_with("Will run ")) {
      suite_->planned = count_after(text, "Will run ");
      return true;
    }
    // A run of several suites gives no counts for one that passes.
    if (suite_ && contains(text, " SUCCESS! ")) {
      end_suite({.outcome = Outcome::passed});
      return true;
    }
    const auto found = contains(text, " -- ") ? counts.find(text) : std::nullopt;
    if (!found) return false;
    begin_suite();
    const Totals totals{.passed = count_before(text, " Passed"),
                        .failed = count_before(text, " Failed"),
                        .skipped = count_before(text, " Pending") + count_before(text, " Skipped")};
    const bool has_failed = (*found)[1] == "FAIL";
    const std::uint64_t ran = totals.passed + totals.failed;
    // The counts do not tell a spec that skipped itself from one that --fail-fast left out.
    const bool is_cut_short = ran < suite_->planned || !(*found)[2].empty();
    end_suite({.outcome = has_failed ? Outcome::failed : Outcome::passed,
               .totals = totals,
               .cut_short = has_failed && is_cut_short,
               .planned = suite_->planned,
               .ran = ran},
              count_before(text, " Flaked"));
    return true;
  }

  /// Version 1 shows every failed attempt, and does not name the specs that passed in the end.
  /// Those have fewer failures than the rest, which is trusted only if the counts agree.
  static void mark_flaky(Suite& suite, const Ending& ending, std::uint64_t flaked) {
    std::size_t attempts = 0;
    for (const auto& [name, failures] : suite.failed) {
      attempts = std::max(attempts, failures.size());
    }
    const auto is_flaky = [&](const auto& spec) {
      return ending.outcome == Outcome::passed || spec.second.size() < attempts;
    };
    const bool counts_agree = ending.totals &&
                              suite.failed.size() == ending.totals->failed + flaked &&
                              std::cmp_equal(std::ranges::count_if(suite.failed, is_flaky), flaked);
    if (ending.outcome != Outcome::passed && !counts_agree) return;
    for (auto& spec : suite.failed) {
      for (Failure& failure : spec.second) failure.flaky = is_flaky(spec);
    }
  }

  void end_suite(Ending ending, std::uint64_t flaked = 0) {
    close_block();
    Suite suite = *std::exchange(suite_, std::nullopt);
    mark_flaky(suite, ending, flaked);
    for (auto& [name, failures] : suite.failed) {
      for (Failure& failure : failures) {
        if (!failure.flaky) ++ending.shown;
        sink().fail_test(std::move(failure));
      }
    }
    if (ending.outcome == Outcome::passed) sink().mark_survived(suite.start);
    sink().end_span(ending);
  }

  std::optional<Suite> suite_;
  SpecBlock block_;
  Mark block_start_;
  std::optional<Failure> result_;  // of the open block, and set only during a suite
  bool has_passed_ = false;
};

}  // namespace

Format ginkgo_format() {
  return {"ginkgo",
          Layer::runner,
          {"Running Suite: ", " seconds]", " Passed | ", "A BeforeSuite node failed"},
          make_parser<Ginkgo>};
}

}  // namespace faultline
