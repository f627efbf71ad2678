#include "verdict/standing.h"

#include <set>
#include <span>

#include "model/scope.h"
#include "model/text.h"

namespace faultline {
namespace {

bool attempt_passed(const JobResults& job, const JobRun& part, TestId test) {
  return std::ranges::all_of(job.runs, [&](const JobRun& run) {
    const bool is_part = run.name == part.name && run.attempt == part.attempt;
    return !is_part || (run.outcome == Outcome::passed && !run.fails(test) && !run.skips(test));
  });
}

/// The run that passed what `failed` did not, on the same code; 0 if there is none.
RunId pass_beside(const JobResults& job, const JobRun& failed, TestId test) {
  for (const JobRun& run : job.runs) {
    // A pull request that is merged with another base is other code.
    if (run.base != failed.base) continue;
    const bool is_same_shard = run.name == failed.name;
    const bool is_other_attempt = run.attempt != failed.attempt;
    // Two shards, or two unnamed jobs, that run one test side by side are not a retry.
    if (run.passes(test) && (is_other_attempt || (is_same_shard && !run.name.empty()))) {
      return run.id;
    }
    if (is_same_shard && is_other_attempt && attempt_passed(job, run, test)) return run.id;
  }
  return 0;
}

/// Whether the failure would have shown in this run, had it been there.
bool got_far_enough(const JobRun& run, TestId test) {
  if (run.outcome == Outcome::passed) return true;
  return test != 0 ? run.finished_tests : run.outcome == Outcome::failed && !run.hit_infrastructure;
}

/// Those that did not pass on a retry.
std::span<const JobRun::Failed> failures_with(Symptom symptom, const JobRun& run) {
  const auto all = std::ranges::equal_range(run.failures, symptom, {}, &JobRun::Failed::symptom);
  return {all.begin(),
          std::ranges::partition_point(all, std::not_fn(&JobRun::Failed::passed_on_retry))};
}

std::size_t depth_of(std::string_view programs) { return split(programs, scope_separator).size(); }

}  // namespace

Standing standing_of(Symptom symptom, const JobResults& job) {
  using enum Standing::State;
  for (const JobRun& run : job.runs) {
    const JobRun::Failed* failed = run.find(symptom);
    if (failed == nullptr) continue;
    const RunId pass = failed->passed_on_retry ? run.id : pass_beside(job, run, symptom.test);
    return pass == 0 ? Standing{broken, run.id} : Standing{sound, pass};
  }
  for (const JobRun& run : job.runs) {
    if (symptom.test != 0 && (run.passes(symptom.test) || run.fails(symptom.test))) {
      return {sound, run.id};
    }
  }
  // No log names the test, and it may belong to any shard.
  std::set<std::string_view> shards;
  std::set<std::string_view> finished;
  Standing standing;
  for (const JobRun& run : job.runs) {
    shards.insert(run.name);
    if (!got_far_enough(run, symptom.test)) continue;
    finished.insert(run.name);
    standing = {sound, run.id};
  }
  return finished == shards ? standing : Standing{};
}

bool is_broken_in_scope(Symptom symptom, const Failure& failure, const JobResults& job,
                        const std::function<const JobRun&()>& own_run) {
  for (const JobRun& run : job.runs) {
    const auto broken = failures_with(symptom, run);
    if (std::ranges::binary_search(broken, failure.scope, {}, &JobRun::Failed::scope)) return true;
  }
  const JobRun& own = own_run();
  const std::string_view programs = programs_in(failure.scope, failure.step);
  const auto count_scopes = [&](const JobRun& run) {
    const auto failures = failures_with(symptom, run);
    std::size_t count = 0;
    for (std::size_t i = 0; i < failures.size(); ++i) {
      count += i == 0 || failures[i].scope != failures[i - 1].scope ? 1 : 0;
    }
    return count;
  };
  return std::ranges::any_of(job.runs, [&](const JobRun& run) {
    const auto may_be_same = [&](const JobRun::Failed& broken) {
      const std::string_view others = programs_in(broken.scope, broken.step);
      return run.formats != own.formats || others == programs ||
             depth_of(others) != depth_of(programs);
    };
    return count_scopes(run) >= count_scopes(own) &&
           std::ranges::any_of(failures_with(symptom, run), may_be_same);
  });
}

std::vector<Flake> find_flakes(const JobResults& job) {
  std::vector<Flake> flakes;
  for (const JobRun& run : job.runs) {
    for (const JobRun::Failed& failed : run.failures) {
      const TestId test = failed.symptom.test;
      const RunId pass = failed.passed_on_retry ? run.id : pass_beside(job, run, test);
      if (pass != 0) flakes.push_back({run.id, failed.ordinal, test, pass});
    }
  }
  return flakes;
}

std::int64_t failed_attempts(Symptom symptom, const JobResults& job) {
  std::set<std::int64_t> attempts;
  for (const JobRun& run : job.runs) {
    const JobRun::Failed* failed = run.find(symptom);
    if (failed == nullptr) continue;
    if (failed->passed_on_retry || pass_beside(job, run, symptom.test) != 0) return 0;
    attempts.insert(run.attempt);
  }
  std::int64_t count = 0;
  while (!attempts.empty() && attempts.contains(*attempts.rbegin() - count)) ++count;
  return count;
}

}  // namespace faultline
