#include "service/recluster/recluster_job.h"

#include <spdlog/spdlog.h>

#include <set>

#include "faultline/error.h"
#include "parsers/rules/rule_book.h"
#include "service/history/stored_problems.h"
#include "service/ingest/known_noise.h"
#include "service/recluster/regrouping_plan.h"
#include "service/recluster/remote_executor.h"
#include "service/recluster/trend_update.h"
#include "store/admin/message_removal.h"
#include "store/clusters/moves.h"
#include "store/runs/failures.h"
#include "store/runs/jobs.h"
#include "store/runs/readings.h"
#include "store/runs/runs.h"

namespace faultline {

/// One run of the job.
class ReclusterJob::Pass {
 public:
  Pass(ReclusterJob& job, std::stop_token stop, Executor& executor, ReclusterStatus& status)
      : job_(job),
        store_(job.store_),
        stop_(std::move(stop)),
        executor_(executor),
        status_(status) {}

  void run() {
    read_outdated_runs();
    for (const Project& project : list_projects(*store_.read())) {
      // Causes first, since a new cause may bring a new signature.
      const std::vector<RowId> jobs = list_jobs(*store_.read(), project.id);
      std::size_t done = 0;
      const auto report = [&] {
        report_progress(fmt::format("{}: read the passing logs of {} of {} jobs", project.name,
                                    done++, jobs.size()));
      };
      report();
      executor_.learn_noise(store_, jobs, [&](std::span<const JobNoise> batch) {
        if (!status_.dry_run) remember_noise(store_, batch);
        for (const JobNoise& learnt : batch) {
          rank_again(learnt);
          report();
        }
      });
      if (!status_.dry_run) job_.remove_orphans(project);
      regroup(project);
      if (!status_.dry_run) link_clusters(project);
      if (!status_.dry_run) find_changes(project);
    }
  }

 private:
  /// Publishes the status with a new detail. Throws Error if a stop has been requested.
  void report_progress(std::string detail) {
    if (stop_.stop_requested()) throw Error(Error::Code::conflict, "stopped before it finished");
    status_.detail = std::move(detail);
    const std::scoped_lock lock(job_.mutex_);
    job_.status_ = status_;
  }

  /// Each batch is saved as it is read, so a job that is stopped goes on from there next time.
  void read_outdated_runs() {
    constexpr std::size_t runs_per_batch = 64;
    const std::uint64_t total = count_outdated_runs(*store_.read());
    if (status_.dry_run) status_.runs_read_again = total;
    for (RowId last = 0; total > 0 && !status_.dry_run;) {
      report_progress(
          fmt::format("read {} of {} older runs again", status_.runs_read_again, total));
      const std::vector<RowId> runs = list_outdated_runs(*store_.read(), last, runs_per_batch);
      if (runs.empty()) return;
      job_.rereader_.update(runs);
      status_.runs_read_again += runs.size();
      last = runs.back();
    }
  }

  void rank_again(const JobNoise& learnt) {
    constexpr std::size_t runs_per_batch = 256;
    status_.lines_sketched += learnt.lines_read;
    if (learnt.noise.size() == 0) return;
    for (RowId last = 0; !stop_.stop_requested();) {
      const std::vector<RowId> runs =
          runs_with_other_errors(*store_.read(), learnt.job, last, runs_per_batch);
      if (runs.empty()) return;
      for (const RowId run : runs) rank_again(run, learnt.noise);
      last = runs.back();
    }
  }

  /// Parses the run again if the job's noise now covers one of its errors, since that may change
  /// its cause. A line that was noise when the run arrived stays noise, because the passing runs of
  /// that time are the better evidence.
  void rank_again(RowId run, const Noise& noise) {
    std::set<std::string, std::less<>> known;
    std::optional<Failure> cause;
    {
      const Store::Snapshot snapshot = store_.read();
      if (!has_run(*snapshot, run)) return;
      std::vector<std::string> errors;
      for (const Candidate& candidate : load_candidates(*snapshot, run)) {
        const std::string_view headline = candidate.failure.message.headline();
        if (candidate.is_noise) {
          known.emplace(headline);
        } else {
          errors.emplace_back(headline);
        }
      }
      for (ErrorText& error : load_errors_outside_tests(*snapshot, run)) {
        errors.push_back(std::move(error.headline));
      }
      for (UnlistedError& error : load_unlisted_errors(*snapshot, run)) {
        if (error.test.empty()) errors.push_back(std::move(error.text));
      }
      const auto is_new_noise = [&](const std::string& error) {
        return !known.contains(error) && noise.contains(error);
      };
      if (std::ranges::none_of(errors, is_new_noise)) return;
      cause = load_run(*snapshot, run).cause;
    }
    const std::optional<Rereading> reading = job_.rereader_.read(
        run, [&](std::string_view line) { return known.contains(line) || noise.contains(line); });
    if (!reading) return;
    const LogReport& report = reading->report;
    if (cause && report.cause && report.failures[*report.cause].line != cause->line) {
      ++status_.causes_changed;
    }
    if (!status_.dry_run) job_.rereader_.save({&*reading, 1});
  }

  void regroup(const Project& project) {
    report_progress(project.name + ": clustering");
    job_.regroup(project, executor_, status_);
  }

  void link_clusters(const Project& project) {
    report_progress(project.name + ": finding problems in trunk's history");
    const std::vector<HistoryLink> links =
        find_history_links(*store_.read(), project.id, job_.rules_.book().custom().policy);
    store_.write([&](Connection& database) { save_history_links(database, project.id, links); });
  }

  void find_changes(const Project& project) {
    update_trends(store_, project.id, job_.rules_.book().custom().policy,
                  [&] { report_progress(project.name + ": finding changes over time"); });
  }

  ReclusterJob& job_;
  Store& store_;
  std::stop_token stop_;
  Executor& executor_;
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
        options.is_distributed ? make_remote_executor(rules_, task_queue_, stop)
                               : make_local_executor(rules_, std::move(kernel)),
        status);
  });
  return status_;
}

void ReclusterJob::regroup(const Project& project, Executor& executor, ReclusterStatus& status) {
  const std::scoped_lock lock(regrouping_mutex_);
  const CustomRules& rules = rules_.book().custom();
  const RegroupingPlan plan(store_, project.id, rules, executor);
  status.signatures += plan.signature_count();
  status.clusters += plan.cluster_count();
  status.messages_signed_again += plan.changes().relinks.size();
  status.signatures_moved += plan.changes().moves.size();
  status.clusters_merged += plan.merged_count();
  status.clusters_created += plan.created_count();
  if (plan.changes().empty()) return;
  const PlannedMoves moves(*store_.read(), project.id, plan.changes());
  if (status.dry_run) return moves.append_to(status.moves, *store_.read(), /*is_applied=*/false);
  store_.write([&](Connection& database) {
    apply_regrouping(database, project, plan.changes(), signature_digest(rules));
    clusterer_.forget(project.id);
  });
  moves.append_to(status.moves, *store_.read(), /*is_applied=*/true);
}

void ReclusterJob::remove_orphans(const Project& project) {
  const std::scoped_lock lock(regrouping_mutex_);
  store_.write([&](Connection& database) {
    if (faultline::remove_orphans(database, project.id)) clusterer_.forget(project.id);
  });
}

void ReclusterJob::regroup_now(const std::string& name) {
  ReclusterStatus unreported;
  const std::vector<Project> projects = list_projects(*store_.read());
  for (const Project& project : projects) {
    if (project.name == name) {
      regroup(project, *make_local_executor(rules_, make_simd_sketcher()), unreported);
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

void ReclusterJob::run(const std::stop_token& stop, std::unique_ptr<Executor> executor,
                       ReclusterStatus status) {
  const auto finish = [&](ReclusterStatus::State state, std::string detail) {
    status.state = state;
    status.detail = std::move(detail);
    status.backend = executor->sketcher().name();
    status.finished_at = now();
  };
  try {
    Pass(*this, stop, *executor, status).run();
    finish(ReclusterStatus::State::done, "");
    if (!status.dry_run) {
      store_.write([&](Connection& database) { save_recluster_status(database, status); });
    }
    spdlog::info("re-clustered {} signatures into {} clusters", status.signatures, status.clusters);
  } catch (const std::exception& error) {
    finish(ReclusterStatus::State::failed, error.what());
    spdlog::error("re-clustering failed: {}", error.what());
  }
  executor.reset();  // before another can be started
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
  finished_.notify_all();
}

}  // namespace faultline
