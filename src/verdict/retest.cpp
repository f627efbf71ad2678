#include "verdict/retest.h"

#include "base/text.h"
#include "model/try_id.h"

namespace faultline {
namespace {

/// Whether `other` is of another GitHub workflow run, and shows no trace of the test runner.
/// Another event at the same commit, such as a new label, may start the job but skip its steps.
bool is_other_run_without_tests(const JobRun& other, const JobRun& run) {
  if (other.totals || !other.passed.empty() || other.formats == run.formats) return false;
  const auto own = BuildNumber::in_url(run.fields.url);
  const auto others = BuildNumber::in_url(other.fields.url);
  return own && others && own->is_workflow_run() && own->number != others->number;
}

/// Whether `other`, which does not name the test as passed, shows signs of not having run it.
bool leaves_out(const JobRun& other, const JobRun& run, TestId test) {
  if (other.skips(test)) return true;
  if (test != 0 && is_other_run_without_tests(other, run)) return true;
  if (test == 0 || !other.totals || !run.totals) return false;
  if (lists_every_pass(other, run)) return true;
  // A test that is counted as an error may be among the passes too, if its teardown failed.
  const std::uint64_t passes_needed = run.totals->passed + (run.totals->failed > 0 ? 1 : 0);
  return other.totals->passed < passes_needed ||
         (!run.is_partial && other.totals->skipped > run.totals->skipped);
}

/// Whether `other` shows that the work which failed in `run` passed, without naming the test.
bool passes_unnamed(const JobRun& other, const JobRun& run, TestId test) {
  if (!other.is_xml() && other.outcome == Outcome::passed) return true;
  // An XML report says nothing of the job's other steps.
  if (other.is_xml() && !run.is_xml() && test == 0) return false;
  if (!other.finished_tests() || other.met_outage) return false;
  const bool is_among_totals = run.finished_tests() && (test != 0 || run.is_xml());
  return is_among_totals ? other.test_count() >= run.test_count()
                         : other.test_count() > run.test_count();
}

}  // namespace

bool lists_every_pass(const JobRun& other, const JobRun& run) {
  // A driver names the tests inside its programs only when they fail.
  return other.totals && other.passed.size() >= other.totals->passed &&
         !contains_any(other.formats, {"ctest", "bazel"}) && !run.passed.empty() &&
         other.formats == run.formats;
}

Retest retest_of(const JobRun& run, Symptom symptom, std::span<const JobRun* const> others) {
  using enum Retest::Result;
  const TestId test = symptom.test;
  RunId pass = 0;
  for (const JobRun* other : others) {
    for (const JobRun::Failed& again : other->failures_of(test)) {
      if (test == 0 && again.symptom != symptom) continue;
      if (again.passed_on_retry) {
        pass = other->id;
        continue;
      }
      // A try that met an outage may have stopped before whatever else went wrong in `run`.
      return {other->met_outage ? not_run : failed, other->id};
    }
    if (other->passes(test)) pass = other->id;
  }
  if (pass != 0) return {passed, pass};
  const bool all_pass = !others.empty() && std::ranges::all_of(others, [&](const JobRun* other) {
    return !leaves_out(*other, run, test) && passes_unnamed(*other, run, test);
  });
  return all_pass ? Retest{passed, others.front()->id} : Retest{};
}

}  // namespace faultline
