#include "verdict/standing.h"

#include <functional>
#include <span>

#include "base/text.h"
#include "model/scope.h"

namespace faultline {
namespace {

template <typename Predicate>
const JobRun* find_run(const JobResults& job, Predicate accept) {
  for (const Shard& shard : job.shards) {
    const auto found = std::ranges::find_if(shard.runs(), accept);
    if (found != shard.runs().end()) return &*found;
  }
  return nullptr;
}

/// Whether the failure would have shown in this run, had it been there.
bool got_far_enough(const JobRun& run, TestId test) {
  if (run.outcome == Outcome::passed) return true;
  return test != 0 ? run.finished_tests() : run.outcome == Outcome::failed && !run.met_outage;
}

/// A run beside `failing` that lacks its failure, and may be the one to compare `file` with.
const JobRun* find_dissenting_part(const Shard& shard, const JobRun& failing, Symptom symptom,
                                   std::string_view file) {
  const auto dissents = [&](const JobRun& part) {
    if (part.is_xml() != failing.is_xml() || part.find(symptom) != nullptr) return false;
    if (part.fields.file == failing.fields.file) return part.passes(symptom.test);
    if (file == failing.fields.file) return false;
    // A part that lists its tests, and not this one, is a shard from which the test has moved.
    const bool may_have_run_it =
        symptom.test == 0 || part.passed.empty() || part.fails(symptom.test);
    // If no part has the name, any that ran tests may be the matrix's counterpart.
    const bool may_be_counterpart = file == part.fields.file || part.test_count() > 0;
    return part.passes(symptom.test) || (may_be_counterpart && may_have_run_it);
  };
  const auto found = std::ranges::find_if(shard.runs(), dissents);
  return found == shard.runs().end() ? nullptr : &*found;
}

/// The standing when no log names the test, which may then belong to any shard.
Standing standing_of_unnamed(TestId test, const JobResults& job) {
  Standing standing;
  for (const Shard& shard : job.shards) {
    const auto finished = std::ranges::find_if(
        shard.runs(), [&](const JobRun& run) { return got_far_enough(run, test); });
    if (finished == shard.runs().end()) return {};
    // Another step's failure may have kept this one from starting.
    if (test == 0 && finished->outcome != Outcome::passed) {
      standing = {Standing::State::differs, finished->id};
    } else if (standing.run == 0) {
      standing = {Standing::State::passes, finished->id};
    }
  }
  return standing;
}

/// The run's failures with this symptom that did not pass on a retry.
std::span<const JobRun::Failed> failures_with(Symptom symptom, const JobRun& run) {
  const auto all = std::ranges::equal_range(run.failures, symptom, {}, &JobRun::Failed::symptom);
  return {all.begin(),
          std::ranges::partition_point(all, std::not_fn(&JobRun::Failed::passed_on_retry))};
}

std::size_t count_scopes(Symptom symptom, const JobRun& run) {
  const auto failures = failures_with(symptom, run);
  std::size_t count = 0;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    count += i == 0 || failures[i].scope != failures[i - 1].scope ? 1 : 0;
  }
  return count;
}

std::size_t depth_of(std::string_view programs) { return split(programs, scope_separator).size(); }

}  // namespace

bool JobResults::names(TestId test) const {
  return test != 0 && find_run(*this, [&](const JobRun& run) {
                        return run.passes(test) || run.fails(test);
                      }) != nullptr;
}

Standing standing_of(Symptom symptom, std::string_view file, const JobResults& job) {
  using enum Standing::State;
  RunId dissent = 0;
  for (const Shard& shard : job.shards) {
    for (const JobRun& run : shard.runs()) {
      const JobRun::Failed* failed = run.find(symptom);
      if (failed == nullptr) continue;
      if (const RunId pass = shard.find_pass(run, *failed); pass != 0) {
        dissent = pass;
      } else if (const JobRun* part = find_dissenting_part(shard, run, symptom, file)) {
        dissent = part->id;
      } else {
        return {broken, run.id};
      }
    }
  }
  if (dissent != 0) return {differs, dissent};
  const TestId test = symptom.test;
  if (test == 0) return standing_of_unnamed(test, job);
  if (const JobRun* run = find_run(job, [&](const JobRun& each) { return each.fails(test); })) {
    return {differs, run->id};
  }
  if (const JobRun* run = find_run(job, [&](const JobRun& each) { return each.passes(test); })) {
    return {passes, run->id};
  }
  return standing_of_unnamed(test, job);
}

bool is_broken_in_scope(Symptom symptom, const Failure& failure, const JobResults& job,
                        const JobRun& own) {
  const std::string_view programs = programs_in(failure.scope, failure.step);
  const auto covers = [&](const JobRun& run) {
    const auto broken = failures_with(symptom, run);
    if (std::ranges::binary_search(broken, failure.scope, {}, &JobRun::Failed::scope)) return true;
    const auto may_be_same = [&](const JobRun::Failed& failed) {
      const std::string_view others = programs_in(failed.scope, failed.step);
      return run.formats != own.formats || others == programs ||
             depth_of(others) != depth_of(programs);
    };
    return std::ranges::any_of(broken, may_be_same) &&
           count_scopes(symptom, run) >= count_scopes(symptom, own);
  };
  return find_run(job, covers) != nullptr;
}

bool fails_more_variants(Symptom symptom, const JobResults& job, const JobRun& own) {
  const std::size_t own_count = failures_with(symptom, own).size();
  return find_run(job, [&](const JobRun& run) {
           return failures_with(symptom, run).size() >= own_count;
         }) == nullptr;
}

bool is_more_frequent_in_file(Symptom symptom, std::string_view source_file, const JobResults& job,
                              const JobRun& own) {
  const auto count_in = [&](const JobRun& run) {
    return std::ranges::count(failures_with(symptom, run), source_file,
                              &JobRun::Failed::source_file);
  };
  const auto own_count = count_in(own);
  return find_run(job, [&](const JobRun& run) { return count_in(run) >= own_count; }) == nullptr;
}

}  // namespace faultline
