#include "service/history/shared_traits.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "store/history/inferred_passes.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

/// Compares the runs that have a cluster with the runs that passed its tests. Each failure and each
/// passed test counts once, so many tests that fail in one run are enough to show a trait.
class RunComparison {
 public:
  RunComparison(Connection& database, std::span<const Sighting> sightings, const Policy& policy)
      : database_(database), policy_(policy) {
    std::map<RowId, std::uint64_t> failures_by_run;
    for (const Sighting& sighting : sightings) {
      tests_.insert(sighting.test);
      ++failures_by_run[sighting.run];
    }
    for (const auto& [run, failures] : failures_by_run) {
      const RunFields fields = load_heading(database, run).fields;
      counter_.add_failure(traits_of(fields), failures);
      failed_runs_.insert(run);
      if (!fields.commit.empty()) latest_run_at_[fields.commit] = run;
    }
    latest_failed_ = load_run_totals(database, sightings.front().run);
  }

  /// Adds the passes at the commits that have the cluster. They differ from its failures only in
  /// where they ran.
  void add_passes_at_same_commits(const std::string& project) {
    std::map<RowId, std::string, std::greater<>> latest_first;
    for (const auto& [commit, run] : latest_run_at_) latest_first.emplace(run, commit);
    std::size_t budget = max_runs;
    for (const auto& [run, commit] : latest_first) {
      if (budget == 0) break;
      // The commit alone selects few runs; with the project, SQLite may walk all of the project's.
      const std::vector<RowId> runs = find_runs(database_, {.commit = commit}, budget);
      budget -= runs.size();
      add_passes(runs, project);
    }
  }

  void add_passes_between(const std::string& project, Time since, Time until) {
    add_passes(find_runs(database_, {.project = project, .since = since, .until = until}, max_runs),
               project);
  }

  const TraitCounter& counter() const { return counter_; }

 private:
  static constexpr std::size_t max_runs = 500;

  TraitCounter::Traits traits_of(const RunFields& run) const {
    TraitCounter::Traits traits{{"platform", run.platform}, {"job", policy_.key_of_job(run.job)}};
    for (const std::string& label : run.labels) traits.emplace("label", label);
    return traits;
  }

  void add_passes(std::span<const RowId> runs, const std::string& project) {
    for (const RowId id : runs) {
      if (failed_runs_.contains(id)) continue;
      const StoredRun run = load_run(database_, id);
      if (run.heading.fields.project != project) continue;
      counter_.add_pass(traits_of(run.heading.fields), count_passes(run));
    }
  }

  /// How many of the cluster's tests the run passed. A whole run that names no passes is taken to
  /// have passed those that it does not name, if it seems to be of the same suite.
  std::uint64_t count_passes(const StoredRun& run) const {
    std::uint64_t passed = 0;
    std::uint64_t unnamed = tests_.size();
    if (tests_.contains(0)) {
      --unnamed;
      passed += run.report.outcome == Outcome::passed ? 1 : 0;
    }
    for (const StoredResult& result : load_results(database_, run.heading.id)) {
      if (!tests_.contains(result.test)) continue;
      --unnamed;
      passed += result.status == TestStatus::passed ? 1 : 0;
    }
    const RunTotals totals = load_run_totals(database_, run.heading.id);
    const bool passed_unnamed = is_of_same_suite(totals) && !names_its_passes(database_, totals);
    return passed_unnamed ? passed + unnamed : passed;
  }

  /// The failed job itself may run more tests than it did when it failed. A job of another name
  /// must run about as many, as the jobs of a matrix do; otherwise it has other tests.
  bool is_of_same_suite(const RunTotals& run) const {
    if (!run.is_whole || 10 * run.most_tests < 9 * latest_failed_.fewest_tests) return false;
    return run.shard == latest_failed_.shard ||
           9 * run.fewest_tests <= 10 * latest_failed_.most_tests;
  }

  Connection& database_;
  const Policy& policy_;
  TraitCounter counter_;
  /// The cluster's tests, with 0 for failures outside tests.
  std::set<RowId> tests_;
  std::set<RowId> failed_runs_;
  /// For each commit that has the cluster, the last run stored with it.
  std::map<std::string, RowId> latest_run_at_;
  RunTotals latest_failed_;
};

/// Compares the parameters of the cluster's tests with those of their other variants that passed in
/// its latest run.
std::vector<SharedTrait> shared_parameters(Connection& database,
                                           std::span<const Sighting> sightings) {
  TraitCounter counter;
  std::set<RowId> tests{0};
  std::set<std::string> stems;
  for (const Sighting& sighting : sightings) {
    if (!tests.insert(sighting.test).second) continue;
    const NameParts name = split_test_name(sighting.test_name);
    stems.insert(name.stem);
    counter.add_failure(name.parameters);
  }
  for (const TestResult& result : load_named_results(database, sightings.front().run)) {
    if (result.status != TestStatus::passed) continue;
    const NameParts name = split_test_name(result.name);
    if (stems.contains(name.stem)) counter.add_pass(name.parameters);
  }
  return counter.shared();
}

}  // namespace

std::vector<SharedTrait> find_shared_traits(Connection& database, const std::string& project,
                                            std::span<const Sighting> sightings,
                                            const Policy& policy) {
  constexpr std::chrono::days slack(1);
  RunComparison runs(database, sightings, policy);
  runs.add_passes_at_same_commits(project);
  if (!runs.counter().has_passes()) {
    runs.add_passes_between(project, sightings.back().at - slack, sightings.front().at + slack);
  }
  std::vector<SharedTrait> traits = runs.counter().shared();
  std::ranges::move(shared_parameters(database, sightings), std::back_inserter(traits));
  return traits;
}

}  // namespace faultline
