#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "model/job_results.h"
#include "model/quarantine.h"

namespace faultline {

/// In the order in which a report lists them.
enum class Verdict : std::uint8_t {
  is_new,
  unknown,
  broken_trunk,
  flaky,
  infrastructure,
  quarantined,
  tolerated
};

std::string_view name_of(Verdict verdict);
constexpr bool is_excused(Verdict verdict) { return verdict > Verdict::unknown; }

struct Judgement {
  Verdict verdict = Verdict::unknown;
  std::string sentence;
  /// Those that the sentence rests on.
  std::vector<RunId> runs;
};

/// What is known around one run. Results live as long as it does.
class History {
 public:
  History() = default;
  virtual ~History() = default;
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  virtual bool run_passed() = 0;
  virtual const JobRun& own_run() = 0;
  /// The job at the run's own commit.
  virtual const JobResults& own_commit() = 0;
  /// The job on trunk: 0 is the nearest commit, at or before the base. Null past the last.
  virtual const JobResults* trunk(std::size_t steps_back) = 0;
  /// Another run of the job on trunk, or 0.
  virtual RunId any_trunk_run() = 0;
  /// A recent one, on trunk or in another change.
  virtual std::optional<Flake> flake_of(Symptom symptom) = 0;
  /// An active one for the run's platform, or null.
  virtual const Quarantine* quarantine_of(const Failure& failure) = 0;
};

/// The first verdict of docs/verdicts.md that holds. In doubt it does not excuse.
Judgement judge(const Failure& failure, TestId test, History& history);

}  // namespace faultline
