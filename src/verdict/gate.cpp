#include "verdict/gate.h"

#include <fmt/core.h>
#include <array>

#include "model/text.h"

namespace faultline {
namespace {

/// A log lists its failed tests in preference to this, but excusing them does not excuse it.
const Failure* error_beside_tests(const LogReport& log) {
  // Known noise and errors outside the step that failed score less.
  constexpr int least_merit = 40;
  if (log.candidates.empty() || log.candidates.front().merit() <= least_merit) {
    return nullptr;
  }
  const Failure& error = log.candidates.front().failure;
  const bool is_listed =
      std::ranges::find(log.failures, error.line, &Failure::line) != log.failures.end();
  const bool stops_job = error.confidence == Confidence::high && error.kind != Kind::test &&
                         error.kind != Kind::infrastructure;
  return stops_job && !is_listed ? &error : nullptr;
}

}  // namespace

std::string Gate::Group::title() const {
  const Message& message = examples.front().failure.message;
  return message.text.empty() ? "No message in the log" : message.title();
}

void Gate::add(RunId run, const RunFields& fields, const LogReport& log,
               const std::vector<Judgement>& judgements) {
  bool shows_cause = false;
  for (std::size_t i = 0; i < log.failures.size(); ++i) {
    const Failure& failure = log.failures[i];
    const Judgement& judgement = judgements.at(i);
    shows_cause = shows_cause || judgement.verdict != Verdict::tolerated;
    const std::string identity = concat({fields.job, "\n", fields.platform, "\n",
                                         test_key(failure.test), "\n", name_of(judgement.verdict)});
    if (!failure.test.empty() && !counted_.insert(identity).second) continue;
    Group& group = groups_[{judgement.verdict, failure.cluster}];
    ++failures_;
    if (group.failures++ == 0) group.judgement = judgement;
    const auto place = std::ranges::partition_point(group.examples, [&](const auto& example) {
      return failure.inferred || !example.failure.inferred;
    });
    if (place - group.examples.begin() == Group::max_examples) continue;
    group.examples.insert(place, {run, fields.job, failure});
    if (group.examples.size() > Group::max_examples) group.examples.pop_back();
  }

  const auto doubt = [&](std::string_view what) {
    doubts_.push_back(
        fmt::format("Run {}{} {}.", run, fields.job.empty() ? "" : " (" + fields.job + ")", what));
  };
  if (log.outcome == Outcome::unknown) doubt("does not show whether it passed; give its outcome");
  if (log.outcome != Outcome::failed) return;
  const std::size_t before = doubts_.size();
  if (!shows_cause) doubt("failed, and its log shows no cause");
  if (log.partial()) doubt("failed, and its log is partial");
  if (const Failure* error = error_beside_tests(log)) {
    doubt(fmt::format("also has an error outside its tests, at line {}", error->line));
  }
  may_hide_failure_ = may_hide_failure_ || doubts_.size() > before;
}

std::size_t Gate::count_excused() const {
  std::size_t count = 0;
  for (const auto& [key, group] : groups_) count += is_excused(key.first) ? group.failures : 0;
  return count;
}

Gate::Result Gate::result() const {
  if (may_hide_failure_ || count_excused() < failures_) return Result::failed;
  return doubts_.empty() ? Result::passed : Result::unknown;
}

std::string Gate::summary() const {
  const std::size_t excused = count_excused();
  if (excused < failures_) {
    return fmt::format("{} not excused, of {}", with_commas(failures_ - excused),
                       counted(failures_, "failure"));
  }
  const std::string shown =
      failures_ == 0 ? "No failures" : counted(failures_, "failure") + ", all excused";
  return doubts_.empty() ? shown : shown + ", but the logs leave doubt";
}

std::vector<const Gate::Group*> Gate::groups() const {
  std::vector<const Group*> order;
  order.reserve(groups_.size());
  for (const auto& [key, group] : groups_) order.push_back(&group);
  std::ranges::stable_sort(order, {}, [](const Group* group) {
    return std::pair(group->judgement.verdict, npos - group->failures);
  });
  return order;
}

std::string_view name_of(Gate::Result result) {
  constexpr std::array<std::string_view, 3> names{"passed", "failed", "unknown"};
  return names.at(std::size_t(result));
}

}  // namespace faultline
