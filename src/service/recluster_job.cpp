#include "service/recluster_job.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"
#include "parsers/core/rule_book.h"
#include "service/known_noise.h"
#include "service/regrouping_plan.h"
#include "service/shards.h"
#include "service/verdicts.h"
#include "store/failures.h"
#include "store/jobs.h"
#include "store/runs.h"

namespace faultline {

/// One run of the job.
class ReclusterJob::Pass {
 public:
  Pass(ReclusterJob& job, std::stop_token stop, Crew& crew, ReclusterStatus& status)
      : job_(job), store_(job.store_), stop_(std::move(stop)), crew_(crew), status_(status) {}

  void run() {
    for (const Project& project : list_projects(*store_.read())) {
      // Causes first, since a new cause may bring a new signature.
      const std::vector<RowId> jobs = list_jobs(*store_.read(), project.id);
      std::size_t done = 0;
      const auto report = [&] {
        announce(fmt::format("{}: read the passing logs of {} of {} jobs", project.name, done++,
                             jobs.size()));
      };
      report();
      crew_.learn_noise(store_, jobs, [&](const JobNoise& learnt) {
        rank_again(learnt);
        report();
      });
      regroup(project);
    }
  }

 private:
  void announce(std::string detail) {
    if (stop_.stop_requested()) throw Error(Error::Code::conflict, "stopped before it finished");
    status_.detail = std::move(detail);
    const std::scoped_lock lock(job_.mutex_);
    job_.status_ = status_;
  }

  void rank_again(const JobNoise& learnt) {
    constexpr std::size_t runs_per_batch = 256;
    status_.lines_sketched += learnt.lines_read;
    if (learnt.noise.size() == 0) return;
    if (!status_.dry_run) remember_noise(store_, learnt);
    for (RowId last = 0; !stop_.stop_requested();) {
      const std::vector<RowId> runs =
          runs_with_candidates(*store_.read(), learnt.job, last, runs_per_batch);
      if (runs.empty()) return;
      for (const RowId run : runs) rank_again(run, learnt.noise);
      last = runs.back();
    }
  }

  /// What was noise when the run arrived stays so: the passing runs of its own day knew best.
  void rank_again(RowId run, const Noise& noise) {
    const std::vector<Candidate> before = load_candidates(*store_.read(), run);
    std::vector<Candidate> after = before;
    for (Candidate& candidate : after) {
      candidate.is_noise =
          candidate.is_noise || noise.contains(candidate.failure.message.headline());
    }
    if (after == before) return;
    std::ranges::stable_sort(after, std::greater{}, &Candidate::merit);
    Failure cause = after.front().failure;
    const bool is_new_cause = cause != before.front().failure;
    status_.causes_changed += is_new_cause ? 1 : 0;
    if (status_.dry_run) return;

    const Signature signature = sign(cause.message, job_.rules_.book().custom());
    cause.signature = signature.id;
    store_.write([&](Connection& database) {
      if (load_candidates(database, run).empty()) return;  // it has been removed meanwhile
      write_candidates(database, run, after);
      if (!is_new_cause) return;
      replace_cause(database, run, cause, signature, job_.placement_.signing());
      update_flakes(database, run);
    });
  }

  void regroup(const Project& project) {
    announce(project.name + ": clustering");
    job_.regroup(project, crew_, status_);
  }

  ReclusterJob& job_;
  Store& store_;
  std::stop_token stop_;
  Crew& crew_;
  ReclusterStatus& status_;
};

ReclusterStatus ReclusterJob::start(const ReclusterOptions& options) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == ReclusterStatus::State::running) {
    throw Error(Error::Code::conflict, "re-clustering is already running");
  }
  std::unique_ptr<Sketcher> sketcher = make_sketcher(options.backend);
  status_ = {
      .state = ReclusterStatus::State::running, .dry_run = options.dry_run, .started_at = now()};
  thread_ = std::jthread([this, options, status = status_,
                          kernel = std::move(sketcher)](const std::stop_token& stop) mutable {
    run(stop,
        options.is_distributed ? make_remote_crew(rules_, board_, stop)
                               : make_local_crew(rules_, std::move(kernel)),
        status);
  });
  return status_;
}

void ReclusterJob::regroup(const Project& project, Crew& crew, ReclusterStatus& status) {
  const std::scoped_lock lock(regrouping_mutex_);
  const CustomRules& rules = rules_.book().custom();
  const RegroupingPlan plan(store_, project.id, rules, crew);
  status.signatures += plan.signature_count();
  status.clusters += plan.cluster_count();
  status.messages_signed_again += plan.changes().relinks.size();
  status.signatures_moved += plan.changes().moves.size();
  status.clusters_merged += plan.merged_count();
  status.clusters_created += plan.created_count();
  if (status.dry_run || plan.changes().empty()) return;
  store_.write([&](Connection& database) {
    apply_regrouping(database, project, plan.changes(), signing_digest(rules));
    placement_.forget(project.id);
  });
}

void ReclusterJob::regroup_now(const std::string& name) {
  ReclusterStatus unreported;
  const std::vector<Project> projects = list_projects(*store_.read());
  for (const Project& project : projects) {
    if (project.name == name) {
      regroup(project, *make_local_crew(rules_, make_simd_sketcher()), unreported);
    }
  }
}

ReclusterStatus ReclusterJob::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void ReclusterJob::wait() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return status_.state != ReclusterStatus::State::running; });
}

void ReclusterJob::run(const std::stop_token& stop, std::unique_ptr<Crew> crew,
                       ReclusterStatus status) {
  const auto finish = [&](ReclusterStatus::State state, std::string detail) {
    status.state = state;
    status.detail = std::move(detail);
    status.backend = crew->sketcher().name();
    status.finished_at = now();
  };
  try {
    Pass(*this, stop, *crew, status).run();
    finish(ReclusterStatus::State::done, "");
    if (!status.dry_run) {
      store_.write([&](Connection& database) { save_recluster_status(database, status); });
    }
    spdlog::info("re-clustered {} signatures into {} clusters", status.signatures, status.clusters);
  } catch (const std::exception& error) {
    finish(ReclusterStatus::State::failed, error.what());
    spdlog::error("re-clustering failed: {}", error.what());
  }
  crew.reset();  // before another can be started
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
  finished_.notify_all();
}

}  // namespace faultline
