#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/policy.h"
#include "model/run_fields.h"
#include "verdict/change.h"
#include "verdict/verdict.h"

namespace faultline {

/// Decides whether a set of runs may be let through: every failure is excused, every test ran, and
/// no failure can be hiding.
class Gate {
 public:
  enum class Result : std::uint8_t { passed, failed, unknown };

  /// The failures of one cluster that have one verdict.
  struct Group {
    static constexpr std::size_t max_examples = 10;
    struct Example {
      RunId run;
      std::string job;
      Failure failure;
      /// Whether only its scope tells it from another failure of its run.
      bool needs_scope = false;
      /// Other lines that may be the cause, if the failure is its log's cause and is not certain.
      std::vector<Failure> alternatives;
      /// The lines around such a cause, as `excerpt_rows` gives them.
      std::vector<std::string> excerpt;
    };
    /// Where one of the failures is stored.
    struct Member {
      RunId run;
      /// Its index among its run's failures.
      std::size_t ordinal;
      bool needs_scope;
    };
    /// The judgement of the first failure that was added.
    Judgement judgement;
    std::size_t failures = 0;
    /// Up to `max_examples` of the failures, with those that have a whole message first. Never
    /// empty.
    std::vector<Example> examples;
    /// All the failures, in the order in which they were added.
    std::vector<Member> members;

    std::string title() const;
  };

  /// What other runs show about the run that is being added.
  struct Evidence {
    /// A run that got through all its tests, and how many those were.
    struct WholeRun {
      RunId run = 0;
      std::uint64_t tests = 0;
      bool has_passed = false;
    };
    /// A judgement for each of the log's failures, in their order.
    std::vector<Judgement> judgements;
    /// The log's unlisted errors that the runs which excuse it do not have.
    std::vector<UnlistedError> new_errors;
    /// The job's last run on trunk that got through its tests, if the two can be compared.
    std::optional<WholeRun> whole_run;
    /// The runs that this evidence rests on and that an older parser read.
    std::vector<RunId> outdated;
    /// The run's base, if no run has reported on it and the verdicts rest on another commit.
    /// Otherwise empty.
    std::string unknown_base;
    /// Whether the job was run again, but did not get as far as this run's failures.
    bool has_later_try = false;
  };

  /// `policy` must outlive the gate.
  explicit Gate(const Policy& policy) : policy_(&policy) {}

  /// Adds a run. A failed test that several runs of one job report, as a log and its XML do, is
  /// counted once.
  void add(RunId run, const RunFields& fields, const LogReport& log, const Evidence& evidence);

  /// Records a job that is expected at `commit` and has not reported. If `is_awaited`, the gate
  /// cannot pass; otherwise the job gets only a note.
  void add_missing(const MissingJob& job, std::string_view commit, bool is_awaited);

  Result result() const;
  /// One line on the result, such as "3 failures, all excused".
  std::string summary() const;
  /// A sentence for each reason why a log may hide a failure.
  const std::vector<std::string>& doubts() const { return doubts_; }
  /// A sentence for each thing that a reader should know but that does not block, such as a doubt
  /// that the policy excuses.
  const std::vector<std::string>& notes() const { return notes_; }
  /// Whether tests that did not run are among the doubts.
  bool lacks_tests() const { return lacks_tests_; }
  /// Names or counts the awaited jobs, as in "unit has not reported". Empty if there are none.
  std::string describe_awaited() const;
  /// Whether a run that has reported has a failure or leaves a doubt.
  bool has_findings() const { return !groups_.empty() || doubts_.size() > awaited_doubts_; }
  /// The groups in the order of their verdicts, so new ones first, and then by size. They point
  /// into the gate.
  std::vector<const Group*> groups() const;

 private:
  class RunCheck;

  void count(RunId run, const RunFields& fields, const LogReport& log,
             const std::vector<Judgement>& judgements);
  std::size_t count_excused() const;

  const Policy* policy_;
  std::vector<std::string> notes_;
  std::vector<std::string> doubts_;
  /// By verdict and cluster.
  std::map<std::pair<Verdict, std::uint64_t>, Group> groups_;
  std::map<std::string, RunId> counted_;  // the run that each test was first counted in
  std::set<std::string> unknown_bases_;
  /// The names of the missing jobs that the gate waits for.
  std::vector<std::string> awaited_;
  std::size_t awaited_doubts_ = 0;  // how many of doubts_ are about awaited_
  std::size_t given_up_ = 0;        // missing jobs that are no longer awaited
  std::size_t failures_ = 0;
  std::uint64_t unshown_ = 0;  // failures that the runners count and their logs leave out
  bool may_hide_failure_ = false;
  bool lacks_tests_ = false;
  bool tested_nothing_ = false;
};

std::string_view name_of(Gate::Result result);

}  // namespace faultline
