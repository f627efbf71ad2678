#include "service/history/cluster_history.h"

#include <map>
#include <set>

#include "service/history/result_cache.h"
#include "store/history/evidence.h"
#include "store/runs/results.h"
#include "verdict/standing.h"

namespace faultline {
namespace {

constexpr std::size_t max_sightings = 2000;
constexpr std::int64_t max_commits_walked = 1000;
constexpr std::size_t max_runs_compared = 500;

class Tracer {
 public:
  Tracer(Connection& database, const StoredCluster& cluster, const Policy& policy)
      : database_(database),
        cluster_(cluster),
        policy_(policy),
        sightings_(load_sightings(database, cluster.row, max_sightings)) {
    for (const Sighting& sighting : sightings_) {
      if (!runs_.contains(sighting.run)) {
        runs_.emplace(sighting.run, load_heading(database, sighting.run));
      }
    }
  }

  ClusterHistory trace(std::optional<Time> resolved_at) const {
    if (sightings_.empty()) return {};
    ClusterHistory history{first_sighting(database_, cluster_.row), sightings_.front().at};
    history.came_back =
        resolved_at && std::ranges::any_of(runs_, [&](const auto& run) {
          // A run that names no branch may be trunk's.
          const RunFields& fields = run.second.fields;
          return run.second.at > *resolved_at &&
                 (policy_.is_trunk(fields) || (fields.branch.empty() && !fields.pr));
        });
    find_first_bad(history);
    history.traits = traits_of_runs();
    std::ranges::move(traits_of_names(), std::back_inserter(history.traits));
    return history;
  }

 private:
  void find_first_bad(ClusterHistory& history) const {
    const auto latest = std::ranges::find_if(sightings_, [&](const Sighting& sighting) {
      return runs_.at(sighting.run).commit_row && policy_.is_trunk(runs_.at(sighting.run).fields);
    });
    if (latest == sightings_.end()) return;
    const RunHeading& run = runs_.at(latest->run);
    const TrunkPosition start =
        find_commit(database_, run.fields.project, run.fields.commit).value();
    for (const RowId commit :
         trunk_commits(database_, run.job_row, start, max_commits_walked, policy_)) {
      ResultCache cache(database_, policy_);
      const JobResults& job = cache.trunk_job(run.job_row, commit).results;
      const Standing::State state =
          standing_of({latest->test, cluster_.cluster.id}, run.fields.file, job).state;
      if (state == Standing::State::broken) history.first_bad = job.commit;
      if (state == Standing::State::broken || state == Standing::State::no_result) continue;
      if (!history.first_bad.empty()) history.last_good = job.commit;
      return;
    }
  }

  TraitCounter::Traits traits_of(const RunFields& run) const {
    TraitCounter::Traits traits{{"platform", run.platform}, {"job", policy_.key_of_job(run.job)}};
    for (const std::string& label : run.labels) traits.emplace("label", label);
    return traits;
  }

  /// Compares the runs that have the cluster with the runs that passed its tests, from a day before
  /// its failures to a day after.
  std::vector<SharedTrait> traits_of_runs() const {
    constexpr std::chrono::days slack(1);
    std::set<RowId> tests;
    for (const Sighting& sighting : sightings_) tests.insert(sighting.test);
    TraitCounter counter;
    for (const auto& [id, run] : runs_) counter.add_failure(traits_of(run.fields));
    const RunFilter meanwhile{.project = cluster_.project,
                              .since = sightings_.back().at - slack,
                              .until = sightings_.front().at + slack};
    for (const RowId id : find_runs(database_, meanwhile, max_runs_compared)) {
      if (runs_.contains(id)) continue;
      const StoredRun run = load_run(database_, id);
      const std::vector<StoredResult> results = load_results(database_, id);
      const auto is_pass = [&](const StoredResult& result) {
        return result.status == TestStatus::passed && tests.contains(result.test);
      };
      const bool passed_unnamed =
          run.report.outcome == Outcome::passed && (results.empty() || tests.contains(0));
      if (passed_unnamed || std::ranges::any_of(results, is_pass)) {
        counter.add_pass(traits_of(run.heading.fields));
      }
    }
    return counter.shared();
  }

  /// Compares the parameters of the cluster's tests with those of the tests that passed in its
  /// latest run.
  std::vector<SharedTrait> traits_of_names() const {
    TraitCounter counter;
    std::set<RowId> tests{0};
    for (const Sighting& sighting : sightings_) {
      if (tests.insert(sighting.test).second) {
        counter.add_failure(parameters_of(sighting.test_name));
      }
    }
    for (const TestResult& result : load_named_results(database_, sightings_.front().run)) {
      if (result.status == TestStatus::passed) counter.add_pass(parameters_of(result.name));
    }
    return counter.shared();
  }

  Connection& database_;
  const StoredCluster& cluster_;
  const Policy& policy_;
  std::vector<Sighting> sightings_;
  std::map<RowId, RunHeading> runs_;
};

}  // namespace

ClusterHistory trace_cluster(Connection& database, const StoredCluster& cluster,
                             std::optional<Time> resolved_at, const Policy& policy) {
  return Tracer(database, cluster, policy).trace(resolved_at);
}

}  // namespace faultline
