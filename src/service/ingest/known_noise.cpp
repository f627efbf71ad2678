#include "service/ingest/known_noise.h"

#include "faultline/log_parser.h"
#include "store/runs/jobs.h"
#include "store/runs/log_text.h"

namespace faultline {

std::vector<RowId> runs_to_learn_from(Connection& database, RowId job, const Policy& policy) {
  constexpr std::size_t count = 3;
  return recent_passing_runs(database, job, count, policy);
}

std::uint64_t learn_log(Noise::Learner& learner,
                        const std::function<std::string_view()>& next_lines) {
  std::string_view lines = next_lines();
  if (lines.empty()) return 0;
  // Only the parser can tell which prefixes a failing run's lines would lose.
  LogParser parser(
      {.max_failures = 0, .on_line = [&](std::string_view line) { learner.add(line); }});
  for (; !lines.empty(); lines = next_lines()) parser.feed(lines);
  return parser.finish().lines;
}

JobNoise learn_noise(Store& store, RowId job, const Policy& policy, Sketcher& sketcher,
                     const std::stop_token& stop) {
  JobNoise learnt{.job = job};
  Noise::Learner learner(learnt.noise, sketcher);
  const std::vector<RowId> runs = runs_to_learn_from(*store.read(), job, policy);
  for (const RowId run : runs) {
    if (learnt.newest_run == 0) learnt.newest_run = run;
    LogText text(run, 1, INT64_MAX);
    // Each piece takes its own snapshot, so that a long log does not hold checkpoints back.
    learnt.lines_read += learn_log(learner, [&] {
      return stop.stop_requested() ? std::string_view() : text.read(*store.read());
    });
  }
  learner.flush();
  return learnt;
}

void remember_noise(Store& store, const JobNoise& learnt) {
  if (learnt.newest_run == 0) return;
  const std::string sketches = learnt.noise.serialise();
  if (load_noise(*store.read(), learnt.job, learnt.newest_run) == sketches) return;
  store.write(
      [&](Connection& database) { save_noise(database, learnt.job, learnt.newest_run, sketches); });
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
