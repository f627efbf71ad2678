#include "service/ingest/known_noise.h"

#include "faultline/log_parser.h"
#include "store/runs/jobs.h"
#include "store/runs/log_text.h"
#include "store/runs/runs.h"

namespace faultline {

std::vector<RowId> runs_to_learn_from(Connection& database, RowId job, const Policy& policy) {
  constexpr std::size_t count = 3;
  return recent_passing_runs(database, job, count, policy);
}

std::uint64_t learn_log(NoiseLearner& learner,
                        const std::function<std::string_view()>& next_lines) {
  std::string_view lines = next_lines();
  if (lines.empty()) return 0;
  // Only the parser can tell which prefixes a failing run's lines would lose.
  LogParser parser({.max_failures = 0,
                    .on_line = [&](std::string_view line) { learner.add(line); },
                    .lines_only = true});
  for (; !lines.empty(); lines = next_lines()) parser.feed(lines);
  return parser.finish().lines;
}

void feed_job(Store& store, RowId job, const Policy& policy, NoiseLearner& learner,
              const std::stop_token& stop, std::function<void(JobNoise)> take) {
  const std::vector<RowId> runs = runs_to_learn_from(*store.read(), job, policy);
  std::uint64_t lines = 0;
  for (const RowId run : runs) {
    LogText text(run, 1, INT64_MAX);
    // Each piece takes its own snapshot, so that a long log does not hold checkpoints back.
    lines += learn_log(learner, [&] {
      return stop.stop_requested() ? std::string_view() : text.read(*store.read());
    });
  }
  const RowId newest_run = runs.empty() ? 0 : runs.front();
  learner.end_job([=, take_job = std::move(take)](Noise noise) {
    take_job({job, newest_run, std::move(noise), lines});
  });
}

JobNoise learn_noise(Store& store, RowId job, const Policy& policy, Sketcher& sketcher,
                     const std::stop_token& stop) {
  JobNoise result;
  NoiseLearner learner(sketcher);
  feed_job(store, job, policy, learner, stop, [&](JobNoise learnt) { result = std::move(learnt); });
  learner.flush();
  return result;
}

void remember_noise(Store& store, std::span<const JobNoise> jobs) {
  std::vector<const JobNoise*> changed;
  for (const JobNoise& learnt : jobs) {
    if (learnt.newest_run != 0 &&
        load_noise(*store.read(), learnt.job, learnt.newest_run) != learnt.noise.bytes()) {
      changed.push_back(&learnt);
    }
  }
  if (changed.empty()) return;
  store.write([&](Connection& database) {
    for (const JobNoise* learnt : changed) {
      // The run may have been deleted while its lines waited in a chunk.
      if (!has_run(database, learnt->newest_run)) continue;
      save_noise(database, learnt->job, learnt->newest_run, learnt->noise.bytes());
    }
  });
}

Noise known_noise(Store& store, RowId job, const Policy& policy) {
  {
    const Store::Snapshot snapshot = store.read();
    const std::vector<RowId> newest = recent_passing_runs(*snapshot, job, 1, policy);
    if (newest.empty()) return {};
    if (const auto sketches = load_noise(*snapshot, job, newest.front())) return Noise(*sketches);
  }
  JobNoise learnt = learn_noise(store, job, policy, *make_simd_sketcher());
  remember_noise(store, learnt);
  return std::move(learnt.noise);
}

std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy) {
  return noise_test(store, fields, policy,
                    [&store, &policy](RowId job) { return known_noise(store, job, policy); });
}

std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy,
                                                 std::function<Noise(RowId job)> noise_of) {
  return [&store, &policy, fields, load = std::move(noise_of),
          noise = std::optional<Noise>()](std::string_view line) mutable {
    if (!noise) {
      const std::optional<RowId> job =
          find_job(*store.read(), fields, policy.key_of_job(fields.job));
      const bool is_first_on_trunk =
          job && policy.is_trunk(fields) && !has_run_on_trunk(*store.read(), *job, policy);
      noise = job && !is_first_on_trunk ? load(*job) : Noise();
    }
    return noise->size() > 0 && noise->contains(line);
  };
}

}  // namespace faultline
