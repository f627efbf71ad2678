#include "service/ingest/upload_noise.h"

#include <memory>
#include <optional>
#include <set>

#include "service/ingest/known_noise.h"
#include "store/runs/jobs.h"
#include "store/runs/log_text.h"

namespace faultline {

/// The noise of one job. It holds only references, so a task may keep a copy.
class UploadNoise::Job {
 public:
  Job(const UploadNoise& owner, RowId id)
      : store_(owner.store_), policy_(owner.policy_), background_(owner.background_), id_(id) {}

  Noise for_upload() const {
    if (std::optional<Noise> current = load_cached(1)) return *std::move(current);
    if (has_long_logs()) {
      // The limit is for a job of many shards, whose passing runs all arrive together.
      constexpr std::size_t max_runs_behind = 1000;
      std::optional<Noise> earlier = load_cached(max_runs_behind);
      if (!earlier) {
        background_.wait_if_running(task_name());
        earlier = load_cached(max_runs_behind);
      }
      if (earlier) {
        learn_in_background();
        return *std::move(earlier);
      }
    }
    const auto learnt =
        std::make_shared<const JobNoise>(learn_noise(store_, id_, policy_, *make_simd_sketcher()));
    background_.post(task_name(), [job = *this, learnt](const std::stop_token& stop) {
      remember_noise(job.store_, *learnt);
      // This task stands in for any that was posted under its name while it waited.
      if (job.has_long_logs()) job.update_cache(stop);
    });
    return learnt->noise;
  }

  bool has_long_logs() const {
    constexpr std::size_t max_frames_of_short_logs = 4;  // about 2 MB of text
    const Store::Snapshot snapshot = store_.read();
    std::size_t frames = 0;
    for (const RowId run : runs_to_learn_from(*snapshot, id_, policy_)) {
      frames += count_frames(*snapshot, run);
    }
    return frames > max_frames_of_short_logs;
  }

  void learn_in_background() const {
    background_.post(task_name(),
                     [job = *this](const std::stop_token& stop) { job.update_cache(stop); });
  }

 private:
  std::string task_name() const { return "learning the known noise of job " + std::to_string(id_); }

  /// Returns the cached noise if the newest run that it was learnt from is among the job's last
  /// `count` runs to learn from. So it returns no noise from a run that has been deleted, and none
  /// from pull requests once the job has run on trunk. A job with no such run has an empty noise.
  std::optional<Noise> load_cached(std::size_t count) const {
    const Store::Snapshot snapshot = store_.read();
    const std::vector<RowId> runs = recent_passing_runs(*snapshot, id_, count, policy_);
    if (runs.empty()) return Noise();
    for (const RowId run : runs) {
      if (const auto sketches = load_noise(*snapshot, id_, run)) return Noise(*sketches);
    }
    return std::nullopt;
  }

  void update_cache(const std::stop_token& stop) const {
    if (load_cached(1)) return;
    const JobNoise learnt = learn_noise(store_, id_, policy_, *make_simd_sketcher(), stop);
    if (!stop.stop_requested()) remember_noise(store_, learnt);
  }

  Store& store_;
  const Policy& policy_;
  BackgroundTasks& background_;
  RowId id_;
};

std::function<bool(std::string_view)> UploadNoise::test_for(const RunFields& fields) const {
  // With no thread to catch up later, as in `faultline ingest --db`, the upload does all the work.
  if (!background_.is_started()) return noise_test(store_, fields, policy_);
  return noise_test(store_, fields, policy_,
                    [this](RowId job) { return Job(*this, job).for_upload(); });
}

void UploadNoise::learn_from(std::span<const NewRun> runs) const {
  if (!background_.is_started()) return;
  std::set<RowId> jobs;
  for (const NewRun& run : runs) {
    if (run.report.outcome != Outcome::passed) continue;
    if (const auto job = find_job(*store_.read(), run.fields, run.job_key)) jobs.insert(*job);
  }
  for (const RowId id : jobs) {
    if (const Job job(*this, id); job.has_long_logs()) job.learn_in_background();
  }
}

}  // namespace faultline
