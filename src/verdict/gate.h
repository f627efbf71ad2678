#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "model/run_fields.h"
#include "verdict/verdict.h"

namespace faultline {

/// Whether a set of runs may be let through: every failure is excused, every test ran, and no
/// failure can be hiding.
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
      /// Only its scope tells it from another failure of its run.
      bool needs_scope = false;
    };
    /// The first failure's.
    Judgement judgement;
    std::size_t failures = 0;
    /// Those with a whole message first.
    std::vector<Example> examples;

    std::string title() const;
  };

  /// What other runs show about one.
  struct Evidence {
    struct WholeRun {
      RunId run = 0;
      std::uint64_t tests = 0;
    };
    /// One for each of the log's failures.
    std::vector<Judgement> judgements;
    /// Its unlisted errors that the runs which excuse it do not have.
    std::vector<UnlistedError> new_errors;
    /// The job's last run on trunk that got through its tests, if the two can be compared.
    std::optional<WholeRun> whole_run;
    /// Runs that this rests on, and that an older parser read.
    std::vector<RunId> outdated;
  };

  /// It must not outlive `policy`.
  explicit Gate(const Policy& policy) : policy_(&policy) {}

  /// Parts of one job count each test once.
  void add(RunId run, const RunFields& fields, const LogReport& log, const Evidence& evidence);

  Result result() const;
  std::string summary() const;
  /// A sentence for each reason why a log may hide a failure.
  const std::vector<std::string>& doubts() const { return doubts_; }
  /// A sentence for each such reason that the settings excuse.
  const std::vector<std::string>& notes() const { return notes_; }
  /// Whether tests that did not run are among the doubts.
  bool lacks_tests() const { return lacks_tests_; }
  /// New ones first, then the largest.
  std::vector<const Group*> groups() const;

 private:
  class RunCheck;

  void count(RunId run, const RunFields& fields, const LogReport& log,
             const std::vector<Judgement>& judgements);
  std::size_t count_excused() const;

  const Policy* policy_;
  std::vector<std::string> notes_;
  std::vector<std::string> doubts_;
  std::map<std::pair<Verdict, std::uint64_t>, Group> groups_;
  std::map<std::string, RunId> counted_;  // the run that each test was first counted in
  std::size_t failures_ = 0;
  bool may_hide_failure_ = false;
  bool lacks_tests_ = false;
  bool tested_nothing_ = false;
};

std::string_view name_of(Gate::Result result);

}  // namespace faultline
