#include "verdict/standing.h"

#include <set>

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

std::vector<Flake> find_flakes(const JobResults& job) {
  std::vector<Flake> flakes;
  for (const JobRun& run : job.runs) {
    for (const auto& [symptom, ordinal, passed_on_retry] : run.failures) {
      const RunId pass = passed_on_retry ? run.id : pass_beside(job, run, symptom.test);
      if (pass != 0) flakes.push_back({run.id, ordinal, symptom.test, pass});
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
