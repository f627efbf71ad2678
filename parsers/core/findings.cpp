#include "parsers/core/findings.h"

#include <algorithm>

namespace faultline {
namespace {

/// Longer names are parameters run wild; nobody looks them up.
constexpr std::size_t max_test_name_bytes = 2000;

}  // namespace

void Tally::add(const Totals& run, std::uint64_t shown) {
  if (!totals) totals.emplace();
  totals->passed += run.passed;
  totals->failed += run.failed;
  totals->errors += run.errors;
  totals->skipped += run.skipped;
  const std::uint64_t bad = run.failed + run.errors;
  unshown += bad - std::min(bad, shown);
  (bad > 0 ? any_failed : any_passed) = true;
}

Findings::Findings(const ParseOptions& options) : options_(options) {}

void Findings::recognise(std::string_view format) {
  if (std::ranges::find(report_.formats, format) == report_.formats.end()) {
    report_.formats.emplace_back(format);
  }
}

void Findings::add_result(std::string_view name, TestStatus status, Duration duration) {
  if (!options_.keep_results && failure_index_.empty()) return;
  name = clip(name, max_test_name_bytes);
  if (const auto failed = failure_index_.find(name); failed != failure_index_.end()) {
    if (status == TestStatus::passed && origins_[failed->second].environment == environment_) {
      report_.failures[failed->second].flaky = true;
    }
    return;
  }
  if (!options_.keep_results || report_.results.size() >= options_.max_results) return;
  const auto [entry, is_new] = result_index_.emplace(name, report_.results.size());
  if (is_new) {
    report_.results.push_back({std::string(name), status, duration});
  } else if (status == TestStatus::passed) {
    report_.results[entry->second].status = status;
  }
}

void Findings::add_failure(Failure failure) {
  failure.test.resize(clip(failure.test, max_test_name_bytes).size());
  failure.step = step_->name;
  tally_.any_failed = tally_.any_failed || !failure.flaky;

  if (const auto known = failure_index_.find(failure.test); known != failure_index_.end()) {
    Failure& first = report_.failures[known->second];
    const bool flaky = first.flaky && failure.flaky;
    if (first.message.text.empty() || (first.message.cut && !failure.message.text.empty())) {
      first = std::move(failure);
    }
    first.flaky = flaky;
    if (origins_[known->second].step->state != Step::State::failed) {
      origins_[known->second].step = step_;
    }
  } else if (report_.failures.size() >= options_.max_failures) {
    ++report_.unshown;
  } else {
    failure_index_.emplace(failure.test, report_.failures.size());
    report_.failures.push_back(std::move(failure));
    origins_.push_back({step_, environment_});
  }
}

void Findings::set_duration(std::string_view name, Duration duration) {
  if (const auto failed = failure_index_.find(name); failed != failure_index_.end()) {
    report_.failures[failed->second].duration = duration;
  } else if (const auto other = result_index_.find(name); other != result_index_.end()) {
    report_.results[other->second].duration = duration;
  }
}

void Findings::set_environment(std::string_view environment) {
  environment_ = TextHash{}(environment);
}

void Findings::conclude_job(Outcome outcome) {
  if (job_outcome_ != Outcome::failed) job_outcome_ = outcome;
}

LogReport Findings::take_report(bool any_step_failed) {
  for (std::size_t i = 0; i < origins_.size(); ++i) {
    report_.failures[i].tolerated =
        any_step_failed && origins_[i].step->state == Step::State::passed;
  }
  std::erase_if(report_.results,
                [&](const TestResult& result) { return failure_index_.contains(result.name); });
  report_.reported = tally_.totals;
  report_.unshown += tally_.unshown;
  report_.ends_early = tally_.ends_early;
  return std::move(report_);
}

}  // namespace faultline
