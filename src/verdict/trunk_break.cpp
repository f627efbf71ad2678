#include "verdict/trunk_break.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "verdict/retest.h"

namespace faultline {
namespace {

/// Whether `later` has a failure that can stand for `failed`: one of the same test or, outside
/// tests, of the same step.
bool has_successor(const JobRun::Failed& failed, const JobRun& later) {
  const auto succeeds = [&](const JobRun::Failed& again) {
    if (!breaks_its_run(again, later) || again.is_outage) return false;
    if (again.symptom == failed.symptom) return true;
    if (again.symptom.cluster == 0) return false;
    return failed.symptom.test != 0 ||
           (again.step == failed.step && !later.is_partial && !later.met_outage);
  };
  return std::ranges::any_of(later.failures_of(failed.symptom.test), succeeds);
}

bool is_named_as_over(const JobRun::Failed& failed, const JobRun& later) {
  const TestId test = failed.symptom.test;
  const auto failures = later.failures_of(test);
  const bool passed_on_retry = test != 0 && !failures.empty() &&
                               std::ranges::all_of(failures, &JobRun::Failed::passed_on_retry);
  return later.passes(test) || passed_on_retry || has_successor(failed, later);
}

/// Whether `later` would name a test of `run` if it had passed it.
bool names_every_pass(const JobRun& later, const JobRun& run) {
  // An error may be that of a module or a class, which no log lists as passed.
  const bool may_be_no_test =
      run.totals && run.totals->errors > 0 && later.test_count() > run.test_count();
  return lists_every_pass(later, run) && !may_be_no_test;
}

/// What the totals of `later`, which does not name it, show of a test that failed in `run`.
LaterResult result_by_totals(const JobRun& later, const JobRun& run,
                             const std::optional<Totals>& expected) {
  using enum LaterResult;
  if (later.met_outage) return hidden;
  if (!later.totals) {
    if (later.outcome != Outcome::passed) return hidden;
    return expected ? absent : over;
  }
  const Totals& totals = *later.totals;
  const Totals before = expected.value_or(Totals{});
  const bool names_every_skip = later.skipped.size() >= totals.skipped;
  if (totals.skipped > before.skipped && !names_every_skip) return hidden;
  // An error in a test's teardown is counted beside the test, so the earlier errors are left out.
  const bool ran_as_many =
      totals.passed + totals.failed + totals.errors >= before.passed + before.failed;
  return ran_as_many && !names_every_pass(later, run) ? over : absent;
}

LaterResult result_if_unnamed(const JobRun::Failed& failed, const JobRun& later, const JobRun& run,
                              const std::optional<Totals>& expected) {
  if (later.is_partial || later.outcome == Outcome::unknown) return LaterResult::hidden;
  if (failed.symptom.test != 0) return result_by_totals(later, run, expected);
  const Retest retest = retest_of(run, failed.symptom, std::array{&later});
  return retest.result == Retest::Result::passed ? LaterResult::over : LaterResult::hidden;
}

template <typename Predicate>
bool has_run_where(std::span<const Shard* const> shards, Predicate accept) {
  return std::ranges::any_of(
      shards, [&](const Shard* shard) { return std::ranges::any_of(shard->runs(), accept); });
}

}  // namespace

bool breaks_its_run(const JobRun::Failed& failed, const JobRun& run) {
  return run.outcome == Outcome::failed && !failed.passed_on_retry && !failed.is_tolerated;
}

std::vector<const JobRun*> runs_repeating(const JobRun& run, const Shard& own, const Shard& later) {
  const auto is_same_kind = [&](const JobRun& other) { return other.is_xml() == run.is_xml(); };
  const auto is_namesake = [&](const JobRun& other) {
    return is_same_kind(other) && other.fields.file == run.fields.file;
  };
  const TryId own_try = TryId::of(run.fields);
  const bool has_other_parts = std::ranges::any_of(own.runs(), [&](const JobRun& part) {
    const TryId id = TryId::of(part.fields);
    // Files of other names that differ only in their start time are most likely a matrix.
    return is_same_kind(part) && !is_namesake(part) && id.build == own_try.build &&
           id.attempt == own_try.attempt;
  });
  const bool has_namesake = std::ranges::any_of(later.runs(), is_namesake);

  std::vector<const JobRun*> repeats;
  for (const JobRun& other : later.runs()) {
    const bool may_stand_in = !has_other_parts && !(has_namesake && is_same_kind(other));
    if (is_namesake(other) || may_stand_in) repeats.push_back(&other);
  }
  return repeats;
}

LaterResult later_result_of(const JobRun::Failed& failed, const JobRun& run,
                            const std::optional<Totals>& expected,
                            std::span<const JobRun* const> repeats) {
  using enum LaterResult;
  if (repeats.empty()) return absent;
  // An outage is no fault of the commit's, so any later run replaces it.
  if (failed.is_outage) return over;
  const TestId test = failed.symptom.test;
  bool is_named = false;
  for (const JobRun* later : repeats) {
    if (is_named_as_over(failed, *later)) return over;
    is_named = is_named || (test != 0 && (later->skips(test) || later->fails(test)));
  }
  if (is_named) return hidden;
  LaterResult result = absent;
  for (const JobRun* later : repeats) {
    const LaterResult shown = result_if_unnamed(failed, *later, run, expected);
    if (shown == over) return over;
    if (shown == hidden) result = hidden;
  }
  return result;
}

bool is_over_elsewhere(const JobRun::Failed& failed, const JobRun& run,
                       std::span<const Shard* const> own, std::span<const Shard* const> later) {
  const TestId test = failed.symptom.test;
  // A test that several shards or parts run belongs to a matrix, whose results are independent.
  const auto also_ran_it = [&](const JobRun& other) {
    const bool is_same_work =
        other.fields.job == run.fields.job &&
        (other.fields.file == run.fields.file || other.is_xml() != run.is_xml());
    return !is_same_work && (other.passes(test) || other.fails(test));
  };
  return test != 0 &&
         has_run_where(later, [&](const JobRun& each) { return is_named_as_over(failed, each); }) &&
         !has_run_where(own, also_ran_it);
}

}  // namespace faultline
