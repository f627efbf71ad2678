#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "model/run_fields.h"

namespace faultline {

using RunId = std::int64_t;
/// A test's id in the database. 0 stands for a failure outside any test.
using TestId = std::int64_t;

/// A test together with its error. Judging a test alone would excuse a new bug in a flaky one.
struct Symptom {
  TestId test = 0;
  /// The id of the error's cluster, or 0 if the failure is unclustered.
  std::uint64_t cluster = 0;

  auto operator<=>(const Symptom&) const = default;
};

/// "kiln.c" for the location "src/kiln.c:3:5". Folders are left out because they vary between runs.
inline std::string_view source_file_in(std::string_view location) {
  location.remove_prefix(location.find_last_of("/\\") + 1);
  return location.substr(0, location.find_first_of(":("));
}

/// What one log says about a job's tests.
struct JobRun {
  /// One failure of the run, reduced to what verdicts need.
  struct Failed {
    Symptom symptom;
    /// The failure's index among those of its log.
    std::int64_t ordinal = 0;
    bool passed_on_retry = false;
    /// Whether it is a failure of the runner, the network or the disk.
    bool is_outage = false;
    std::string step;
    std::string scope;
    /// Whether the job allows it to fail.
    bool is_tolerated = false;
    /// For a failure outside tests, the name of the file in its location; see `source_file_in`.
    std::string source_file;
  };

  RunId id = 0;
  RunFields fields;
  Outcome outcome = Outcome::unknown;
  /// The runners' own counts. Nothing if the log has none.
  std::optional<Totals> totals;
  /// Whether the log was cut short, or counts failures that it does not show.
  bool is_partial = false;
  bool met_outage = false;
  /// Whether the run was parsed under an older `parser_version`.
  bool is_outdated = false;
  /// The names of the log's formats, separated by spaces.
  std::string formats;
  /// Sorted by symptom, then by `passed_on_retry`, then by scope.
  std::vector<Failed> failures;
  /// The tests that the log names as passed, and as skipped. Both lists are sorted.
  std::vector<TestId> passed;
  std::vector<TestId> skipped;

  bool is_xml() const { return formats == "junit-xml"; }
  bool finished_tests() const { return totals && !is_partial; }
  std::uint64_t test_count() const {
    return totals ? totals->passed + totals->failed + totals->errors + totals->skipped : 0;
  }
  std::span<const Failed> failures_of(TestId test) const {
    return std::ranges::equal_range(failures, test, {},
                                    [](const Failed& failed) { return failed.symptom.test; });
  }
  /// The first failure with this symptom, or null.
  const Failed* find(Symptom symptom) const {
    const auto found = std::ranges::lower_bound(failures, symptom, {}, &Failed::symptom);
    return found != failures.end() && found->symptom == symptom ? &*found : nullptr;
  }
  bool fails(TestId test) const { return !failures_of(test).empty(); }
  bool passes(TestId test) const { return std::ranges::binary_search(passed, test); }
  bool skips(TestId test) const { return std::ranges::binary_search(skipped, test); }
};

/// A failure whose test also passed, in the same job at the same commit.
struct Flake {
  /// The run that has the failure, and the failure's index among those of that run.
  RunId run = 0;
  std::int64_t ordinal = 0;
  TestId test = 0;
  /// The run that shows the pass. It is `run` itself if the test passed on a retry within it.
  RunId passed_run = 0;
};

}  // namespace faultline
