#include "parsers/core/test_results.h"

#include <algorithm>

#include "base/pattern.h"
#include "model/source_files.h"
#include "model/test_names.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

/// Longer names are parameters run wild; nobody looks them up.
constexpr std::size_t max_test_name_bytes = 2000;

bool says_more(const Failure& later, const Failure& first) {
  return first.message.text.empty() || (first.message.cut && !later.message.text.empty());
}

/// Merges a test's later failure into its first. The result is flaky only if both are.
void merge(Failure& first, Failure later) {
  const bool flaky = first.flaky && later.flaky;
  if (says_more(later, first) || (first.flaky && !later.flaky && !later.message.text.empty())) {
    first = std::move(later);
  }
  first.flaky = flaky;
}

void add_further_error(TestResults::Entry& entry, const Failure& later) {
  constexpr std::size_t max_further_errors = 200;
  std::vector<UnlistedError>& errors = entry.further_errors;
  const std::string text = later.message.title();
  if (const auto known = std::ranges::find(errors, text, &UnlistedError::text);
      known != errors.end()) {
    ++known->times;
  } else if (errors.size() < max_further_errors) {
    errors.push_back({.line = later.line, .text = text, .test = later.test});
  } else {
    ++errors.back().times;
  }
}

/// Where a log gives no function, the test is the place. A file alone would make one cluster of all
/// its assertions that say little, and no place at all one of every such assertion.
void add_test_to_site(Failure& failure) {
  static const Pattern bare_assertion(
      R"(^[\w.]*(?:Assertion|Comparison)\w*(?::|$)|^[Ee]xpected\b)");
  Message& message = failure.message;
  if (failure.test.empty() || message.cut) return;
  const std::string_view file = before(message.site, "\n");
  const std::string_view function = before(after(message.site, "\n"), "\n");
  const std::string_view source = after(after(message.site, "\n"), "\n");
  const bool lacks_function = function.empty() || contains(function, "<anonymous>");
  if (message.site.empty() ? bare_assertion.matches(message.headline())
                           : lacks_function && is_test_file(file)) {
    // Go names a table's rows after a slash.
    const std::string_view test = test_family(failure.test);
    const std::size_t row = file.ends_with(".go") ? test.find('/', test.find(".Test")) : npos;
    message.site = concat({file, "\n", test.substr(0, row), source.empty() ? "" : "\n", source});
  }
}

/// Whether two entries with one name and scope tell of the same failure.
bool is_same_failure(const TestResults::Entry& first, const TestResults::Entry& later) {
  const auto is_another_attempt = [](const Span& span) { return span.series != span.id; };
  return later.span->enclosing(is_another_attempt) != nullptr || first.failure.flaky ||
         later.failure.flaky || first.failure.message.text.empty();
}

}  // namespace

void TestResults::add_result(std::string_view name, TestStatus status, Duration duration) {
  if (!options_.keep_results || results_.size() >= options_.max_results) return;
  name = clip(name, max_test_name_bytes);
  if (const auto known = result_by_name_.find(name); known == result_by_name_.end()) {
    result_by_name_.emplace(name, results_.size());
    results_.push_back({std::string(name), status, duration});
  } else if (status == TestStatus::passed) {
    results_[known->second].status = status;
  }
}

void TestResults::add_failure(const SpanPtr& span, Failure failure) {
  failure.test.resize(clip(failure.test, max_test_name_bytes).size());
  add_test_to_site(failure);
  for (const std::size_t index : entries_of(failure.test)) {
    Entry& known = entries_[index];
    if (known.span != span) continue;
    const bool is_further_error = !says_more(failure, known.failure) && !failure.flaky &&
                                  !known.failure.flaky && !failure.message.text.empty();
    if (is_further_error) add_further_error(known, failure);
    return merge(known.failure, std::move(failure));
  }
  if (entries_.size() >= options_.max_failures) {
    ++past_limit_;
    return;
  }
  span->failures.push_back(entries_.size());
  entries_by_name_[failure.test].push_back(entries_.size());
  entries_.push_back({std::move(failure), span});
}

void TestResults::set_duration(std::string_view name, Duration duration) {
  if (const auto failed = entries_of(name); !failed.empty()) {
    entries_[failed.back()].failure.duration = duration;
  } else if (const auto other = result_by_name_.find(name); other != result_by_name_.end()) {
    results_[other->second].duration = duration;
  }
}

std::span<const std::size_t> TestResults::entries_of(std::string_view name) const {
  // The bound keeps a log linear when one name fails in thousands of programs.
  constexpr std::size_t max_considered = 64;
  const auto found = entries_by_name_.find(clip(name, max_test_name_bytes));
  if (found == entries_by_name_.end()) return {};
  return std::span(found->second).last(std::min(found->second.size(), max_considered));
}

std::vector<TestResults::Entry> TestResults::merge_attempts() {
  struct Known {
    std::size_t index = 0;
    int programs = 1;
  };
  ByName<Known> by_test_and_scope;
  std::vector<Entry> merged;
  merged.reserve(entries_.size());
  const bool has_repeated_name = entries_by_name_.size() < entries_.size();
  const Span* scoped = nullptr;  // its scope is in `scope`
  std::string scope;
  for (Entry& entry : entries_) {
    if (std::exchange(scoped, entry.span.get()) != entry.span.get()) scope = scoped->scope();
    entry.failure.scope = scope;
    entry.failure.step = entry.span->step().name;
    if (has_repeated_name && entries_by_name_.at(entry.failure.test).size() > 1) {
      const auto [known, is_new] = by_test_and_scope.try_emplace(
          concat({entry.failure.test, "\n", scope}), Known{merged.size()});
      if (!is_new && is_same_failure(merged[known->second.index], entry)) {
        Entry& first = merged[known->second.index];
        if (!entry.failure.flaky && entry.span->passed_around() == nullptr) first.span = entry.span;
        entry.failure.scope = first.failure.scope;
        merge(first.failure, std::move(entry.failure));
        continue;
      }
      if (!is_new) {
        // Programs that the log does not name are told apart by their order.
        known->second.index = merged.size();
        extend(entry.failure.scope, " ",
               concat({"(", std::to_string(++known->second.programs), ")"}));
      }
    }
    merged.push_back({std::move(entry.failure), entry.span, std::move(entry.further_errors)});
  }
  return merged;
}

std::vector<SpanPtr> TestResults::move_into(LogReport& report) {
  std::vector<Entry> merged = merge_attempts();
  // An entry is large, so even a sort that changes nothing would take long.
  const auto line_of = [](const Entry& entry) { return entry.failure.line; };
  if (!std::ranges::is_sorted(merged, {}, line_of)) std::ranges::stable_sort(merged, {}, line_of);
  std::vector<SpanPtr> spans;
  spans.reserve(merged.size());
  report.failures.reserve(report.failures.size() + merged.size());
  for (Entry& entry : merged) {
    if (!entry.failure.flaky) {
      std::ranges::move(entry.further_errors, std::back_inserter(report.unlisted_errors));
    }
    entry.failure.rerun = offered_command(std::move(entry.failure.rerun), *entry.span);
    report.failures.push_back(std::move(entry.failure));
    spans.push_back(std::move(entry.span));
  }
  std::erase_if(results_,
                [&](const TestResult& result) { return entries_by_name_.contains(result.name); });
  report.results = std::move(results_);
  report.unshown += past_limit_;
  return spans;
}

}  // namespace faultline
