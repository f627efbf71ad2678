#include "verdict/gate.h"

#include <fmt/core.h>
#include <array>

#include "base/text.h"
#include "model/alternatives.h"
#include "model/git_names.h"
#include "model/run_labels.h"
#include "model/scope.h"
#include "model/test_names.h"
#include "verdict/fail_fast.h"

namespace faultline {
namespace {

std::string_view describe_failure(Verdict verdict) {
  if (verdict == Verdict::broken_trunk) return "a failure that trunk has too";
  if (verdict == Verdict::flaky) return "a known flake";
  if (verdict == Verdict::quarantined) return "a quarantined test";
  return "a failure";
}

/// Says why not all of a job's tests can be in its log, if its labels show that. Otherwise empty.
std::string_view describe_interruption(const RunFields& fields) {
  if (fields.labels.contains(timed_out_label)) return "ran out of time";
  if (fields.labels.contains(cancelled_label)) return "was cancelled before it had finished";
  if (fields.labels.contains(no_log_label)) return "has no log to show what was tested";
  return {};
}

std::uint64_t count_tests(const LogReport& log) {
  const Totals totals = log.reported.value_or(Totals{});
  return totals.passed + totals.failed + totals.errors + totals.skipped;
}

}  // namespace

std::string Gate::Group::title() const {
  const Message& message = examples.front().failure.message;
  return message.text.empty() ? "No message in the log" : message.title();
}

/// Looks in one failed run for what its verdicts do not cover.
class Gate::RunCheck {
 public:
  RunCheck(Gate& gate, std::string name, const LogReport& log, const Evidence& evidence)
      : gate_(gate), name_(std::move(name)), log_(log), evidence_(evidence) {
    for (std::size_t i = 0; i < log.failures.size(); ++i) {
      const Verdict verdict = evidence.judgements.at(i).verdict;
      if (verdict == Verdict::tolerated) continue;
      is_all_excused_ = is_all_excused_ && is_excused(verdict);
      has_outage_ = has_outage_ || verdict == Verdict::infrastructure;
      if (!first_ || log.failures[i].line < log.failures[*first_].line) first_ = i;
    }
  }

  void run() {
    if (!first_) block("failed, and its log shows no cause");
    if (log_.unshown > 0) {
      gate_.unshown_ += log_.unshown;
      block(fmt::format("failed, and its log is partial: it leaves out {}",
                        counted(log_.unshown, "failure")));
    } else if (log_.ends_early && log_.early_stops.empty()) {
      block("failed, and its log is partial");
    }
    check_early_stops();
    check_outage();
    if (log_.early_stops.empty()) check_shortfall();
    if (is_all_excused_) check_new_errors();
  }

 private:
  static constexpr std::size_t max_sentences = 5;

  Verdict first_verdict() const {
    return first_ ? evidence_.judgements[*first_].verdict : Verdict::unknown;
  }

  void block(std::string_view what) {
    consume_suffix(what, ".");  // it may end with a sentence quoted from the log
    gate_.doubts_.push_back(fmt::format("{} {}.", name_, what));
    gate_.may_hide_failure_ = true;
  }

  void note(std::string_view what) { gate_.notes_.push_back(fmt::format("{} {}.", name_, what)); }

  void report_not_run(std::string_view what, bool may_be_excused) {
    if (may_be_excused && gate_.policy_->excuse_not_run) return note(what);
    gate_.lacks_tests_ = true;
    block(what);
  }

  /// A phrase on how few tests the log has beside the job's last whole run. Empty unless more are
  /// missing than a change is likely to have removed.
  std::optional<std::string> describe_shortfall() const {
    if (!evidence_.whole_run) return std::nullopt;
    const auto [run, tests, has_passed] = *evidence_.whole_run;
    const std::uint64_t ran = count_tests(log_);
    const bool ran_nine_tenths = ran * 10 >= tests * 9;
    if (ran_nine_tenths) return std::nullopt;
    return fmt::format("it ran {}, and the job's last whole run, run {}, ran {}",
                       counted(ran, "test"), run, with_commas(tests));
  }

  void check_early_stops() {
    std::vector<const EarlyStop*> stops;
    stops.reserve(log_.early_stops.size());
    for (const EarlyStop& stop : log_.early_stops) stops.push_back(&stop);
    // Those that no setting excuses come first, so that the limit drops none that matters.
    std::ranges::stable_partition(stops,
                                  [](const EarlyStop* stop) { return stop->failure_line == 0; });
    stops.resize(std::min(stops.size(), max_sentences));
    for (const EarlyStop* stop : stops) {
      const auto failure = std::ranges::find(log_.failures, stop->failure_line, &Failure::line);
      const bool has_failure = stop->failure_line != 0 && failure != log_.failures.end();
      std::string what =
          has_failure ? concat({"stopped at ",
                                describe_failure(
                                    evidence_.judgements[failure - log_.failures.begin()].verdict)})
                      : fmt::format("is partial: a program stops short at line {}", stop->line);
      if (log_.early_stops.size() > 1 && !stop->scope.empty()) {
        what += concat({", in ", stop->scope});
      }
      const bool has_figure = stop->not_run > 0 || log_.ends_early;
      const auto shortfall = has_figure ? std::nullopt : describe_shortfall();
      report_not_run(concat({what, "; ", shortfall.value_or(stop->describe())}), has_failure);
    }
  }

  void check_outage() {
    if (!has_outage_) return;
    const bool has_tests = count_tests(log_) > 0 || !log_.failures.front().test.empty();
    const bool tested_nothing = !has_tests && first_verdict() == Verdict::infrastructure;
    const std::string_view what = tested_nothing
                                      ? "met an outage, and its log shows that nothing was tested"
                                      : "met an outage";
    gate_.tested_nothing_ = gate_.tested_nothing_ || tested_nothing;
    if (!gate_.policy_->excuse_outages) {
      block(concat({what, "; run it again"}));
    } else if (tested_nothing) {
      note(what);
    }
  }

  /// Looks for missing tests by their count, since a step or a program that never started leaves no
  /// trace in the log.
  void check_shortfall() {
    const std::optional<std::string> shortfall = describe_shortfall();
    if (!first_ || !is_all_excused_) return;
    if (!shortfall) return check_fail_fast();
    if (first_verdict() != Verdict::infrastructure) {
      report_not_run(concat({"seems to have stopped at ", describe_failure(first_verdict()), "; ",
                             *shortfall}),
                     /*may_be_excused=*/true);
    } else if (count_tests(log_) > 0) {
      note(concat({"met an outage; ", *shortfall}));
    }
  }

  void check_fail_fast() {
    const Failure& failure = log_.failures[*first_];
    if (failure.test.empty() || !is_in_fail_fast_step(failure)) return;
    const auto& whole = evidence_.whole_run;
    if (whole && whole->has_passed && count_tests(log_) >= whole->tests) return;
    report_not_run(concat({"stopped at ", describe_failure(first_verdict()),
                           "; its command runs no tests after a failure"}),
                   /*may_be_excused=*/true);
  }

  void check_new_errors() {
    const std::span errors(evidence_.new_errors);
    for (const UnlistedError& error : errors.first(std::min(errors.size(), max_sentences))) {
      block(fmt::format("also has an error {}that trunk's log does not, at line {}: {}",
                        error.test.empty() ? "" : concat({"in ", error.test, " "}), error.line,
                        error.text));
    }
  }

  Gate& gate_;
  std::string name_;
  const LogReport& log_;
  const Evidence& evidence_;
  std::optional<std::size_t> first_;  // the earliest failure that is not tolerated
  bool is_all_excused_ = true;
  bool has_outage_ = false;
};

void Gate::add(RunId run, const RunFields& fields, const LogReport& log, const Evidence& evidence) {
  count(run, fields, log, evidence.judgements);
  const std::string name =
      fmt::format("Run {}{}", run, fields.job.empty() ? "" : " (" + fields.job + ")");
  const std::string_view interruption = describe_interruption(fields);
  if (log.outcome != Outcome::passed && !interruption.empty()) {
    doubts_.push_back(fmt::format("{} {}; run it again.", name, interruption));
    lacks_tests_ = true;
    may_hide_failure_ = may_hide_failure_ || log.outcome == Outcome::failed;
  } else if (log.outcome == Outcome::unknown) {
    doubts_.push_back(name + " does not show whether it passed; give its outcome.");
  }
  if (log.outcome == Outcome::failed) RunCheck(*this, name, log, evidence).run();
  if (evidence.has_later_try) {
    notes_.push_back(name + " still counts: the job was run again, but did not get as far.");
  }
  if (!evidence.unknown_base.empty() && unknown_bases_.insert(evidence.unknown_base).second) {
    notes_.push_back(fmt::format(
        "The base {} is unknown; failures are compared with the latest trunk commit before the run.",
        short_commit(evidence.unknown_base)));
  }
  if (!evidence.outdated.empty()) {
    doubts_.push_back(fmt::format(
        "{} rests on run {}, which an older faultline read; ask the server, or run `faultline recluster`.",
        name, evidence.outdated.front()));
  }
}

void Gate::add_missing(const MissingJob& job, std::string_view commit, bool is_awaited) {
  constexpr std::size_t max_listed = 10;
  std::string name = job.name.empty() ? "A job with no name" : job.name;
  if (!job.platform.empty()) name += " on " + job.platform;
  const std::string sentence = fmt::format("{} has not reported at {}, as it did at {}", name,
                                           short_commit(commit), short_commit(job.last_commit));
  if (!is_awaited) {
    if (given_up_++ < max_listed) notes_.push_back(sentence + "; it is no longer waited for.");
    return;
  }
  awaited_.push_back(name);
  if (awaited_.size() > max_listed) return;
  doubts_.push_back(sentence + ".");
  ++awaited_doubts_;
}

std::string Gate::describe_awaited() const {
  if (awaited_.empty()) return "";
  return awaited_.size() == 1 ? awaited_.front() + " has not reported"
                              : counted(awaited_.size(), "job") + " have not reported";
}

void Gate::count(RunId run, const RunFields& fields, const LogReport& log,
                 const std::vector<Judgement>& judgements) {
  const ScopeUse scopes(log.failures);
  for (std::size_t i = 0; i < log.failures.size(); ++i) {
    const Failure& failure = log.failures[i];
    const Judgement& judgement = judgements.at(i);
    const std::string identity = concat({fields.job, "\n", fields.platform, "\n",
                                         test_key(failure.test), "\n", name_of(judgement.verdict)});
    if (!failure.test.empty()) {
      const RunId first_run = counted_.emplace(identity, run).first->second;
      if (first_run != run) continue;
    }
    Group& group = groups_[{judgement.verdict, failure.cluster}];
    ++failures_;
    if (group.failures == 0) group.judgement = judgement;
    ++group.failures;
    group.members.push_back({run, i, scopes.tells_apart(failure)});
    const auto place = std::ranges::partition_point(group.examples, [&](const auto& example) {
      return failure.inferred || !example.failure.inferred;
    });
    if (place - group.examples.begin() == Group::max_examples) continue;
    group.examples.insert(place, {run, fields.job, failure, scopes.tells_apart(failure),
                                  alternatives_to(failure, log), excerpt_rows(failure, log)});
    if (group.examples.size() > Group::max_examples) group.examples.pop_back();
  }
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
    const std::string rest =
        unshown_ == 0 ? "" : " shown; partial logs leave out " + with_commas(unshown_);
    return fmt::format("{} not excused, of {}{}", with_commas(failures_ - excused),
                       counted(failures_, "failure"), rest);
  }
  if (!awaited_.empty() && failures_ == 0) return describe_awaited();
  const std::string shown =
      failures_ == 0 ? "No failures" : counted(failures_, "failure") + ", all excused";
  if (lacks_tests_) return shown + ", but not all tests ran";
  if (!awaited_.empty()) return shown + ", but " + describe_awaited();
  if (tested_nothing_) return shown + ", but a job tested nothing";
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
