#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "faultline/report.h"

namespace faultline {

using RunId = std::int64_t;
/// 0 outside any test.
using TestId = std::int64_t;

/// A test together with its error. Judging a test alone would excuse a new bug in a flaky one.
struct Symptom {
  TestId test = 0;
  /// 0 if the failure is unclustered.
  std::uint64_t cluster = 0;

  auto operator<=>(const Symptom&) const = default;
};

/// What one log says about a job's tests.
struct JobRun {
  struct Failed {
    Symptom symptom;
    std::int64_t ordinal = 0;
    bool passed_on_retry = false;
    std::string step;
    std::string scope;
  };

  RunId id = 0;
  /// With its shard.
  std::string name;
  std::int64_t attempt = 1;
  std::string base;
  Outcome outcome = Outcome::unknown;
  /// It has the runners' totals, shows every failure that they count, and was not cut short.
  bool finished_tests = false;
  bool hit_infrastructure = false;
  /// Separated by spaces.
  std::string formats;
  /// All three are sorted; the failures by symptom, then by retry, then by scope.
  std::vector<Failed> failures;
  std::vector<TestId> passed;
  std::vector<TestId> skipped;

  const Failed* find(Symptom symptom) const {
    const auto found = std::ranges::lower_bound(failures, symptom, {}, &Failed::symptom);
    return found != failures.end() && found->symptom == symptom ? &*found : nullptr;
  }
  bool fails(TestId test) const {
    return std::ranges::binary_search(failures, test, {},
                                      [](const Failed& failed) { return failed.symptom.test; });
  }
  bool passes(TestId test) const { return std::ranges::binary_search(passed, test); }
  bool skips(TestId test) const { return std::ranges::binary_search(skipped, test); }
};

/// Every shard, part and attempt of one job at one commit.
struct JobResults {
  std::string commit;
  std::vector<JobRun> runs;
};

/// A failure that also passed at its commit.
struct Flake {
  RunId run = 0;
  std::int64_t ordinal = 0;
  TestId test = 0;
  RunId passed_run = 0;
};

}  // namespace faultline
