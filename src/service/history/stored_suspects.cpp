#include "service/history/stored_suspects.h"

#include <algorithm>
#include <set>

#include "base/arithmetic.h"
#include "model/git_names.h"
#include "model/test_names.h"
#include "parsers/input/line_cleaner.h"
#include "service/history/breakage.h"
#include "service/history/stored_problems.h"
#include "store/history/diffs.h"
#include "store/runs/log_text.h"
#include "store/runs/readings.h"

namespace faultline {
namespace {

TracedFailure trace_failure(Connection& database, RowId run, Failure failure,
                            const RepositoryFiles& changed) {
  // Python prints a stack before the error, and most other languages after it.
  constexpr LineNumber lines_before = 300;
  constexpr LineNumber lines_after = 60;
  constexpr std::size_t max_line_bytes = 1000;
  std::string nearby;
  std::string source;
  if (!failure.message.frames.empty() && !changed.empty()) {
    LineNumber number = std::max<LineNumber>(remainder_of(failure.line, lines_before), 1);
    LogText text(run, number, failure.line + lines_after);
    LineCleaner cleaner;
    for (std::string_view lines; !(lines = text.read(database)).empty();) {
      cleaner.clean(lines, [&](const Line& line) {
        if (number++ == failure.line) source = quoted_source(nearby);
        extend(nearby, "\n", clip(line.text, max_line_bytes));
      });
    }
  }
  TracedFailure traced(std::move(failure), nearby, changed);
  traced.source = std::move(source);
  return traced;
}

std::optional<CommitRange> range_of_breakage(const std::optional<Breakage>& breakage) {
  if (!breakage || breakage->last_good.empty()) return std::nullopt;
  return CommitRange{clean_commit(breakage->last_good), clean_commit(breakage->failing_since)};
}

std::optional<CommitRange> range_of_change(const RunFields& run) {
  if (!is_commit_hash(run.base) || !is_commit_hash(run.commit)) return std::nullopt;
  return CommitRange{run.base, run.commit, /*is_pull_request=*/true};
}

/// A sample of the failures of one problem at a trunk commit.
class ProblemSample {
 public:
  ProblemSample(Connection& database, const StoredCluster& cluster, const std::string& commit,
                RepositoryFiles changed, const Policy& policy)
      : database_(database), changed_(std::move(changed)) {
    constexpr std::size_t max_runs = 500;
    std::vector<RowId> runs = find_runs(
        database, {.project = cluster.project, .commit = commit, .outcome = "failed"}, max_runs);
    std::erase_if(runs,
                  [&](RowId run) { return !policy.is_trunk(load_heading(database, run).fields); });
    add(runs, {cluster.cluster.id});
    own_failures_ = failures_.size();
    for (const Problem& problem : load_problems(database, runs, FailureFilter::breakages)) {
      std::set<std::uint64_t> others(problem.clusters.begin(), problem.clusters.end());
      if (others.erase(cluster.cluster.id) > 0) add(runs, others);
    }
  }

  std::span<const TracedFailure> failures() const { return failures_; }
  /// Those of the cluster that was asked about.
  std::span<const TracedFailure> own_failures() const { return failures().first(own_failures_); }
  /// The link of the first run that has one, or empty.
  const std::string& job_url() const { return job_url_; }

 private:
  /// Adds one failure for each test, or for each message outside tests.
  void add(std::span<const RowId> runs, const std::set<std::uint64_t>& clusters) {
    constexpr std::size_t max_added = 25;
    const std::size_t limit = failures_.size() + max_added;
    std::set<std::string> seen;
    for (const RowId run : runs) {
      std::vector<std::int64_t> ordinals;
      for_each_clustered_failure(database_, run, [&](const FailureOutline& failure) {
        if (failures_.size() + ordinals.size() == limit || !clusters.contains(failure.cluster)) {
          return;
        }
        const std::string name = failure.test.empty() ? std::to_string(failure.message)
                                                      : std::string(test_family(failure.test));
        if (seen.insert(name).second) ordinals.push_back(failure.ordinal);
      });
      for (const std::int64_t ordinal : ordinals) add_failure(run, ordinal);
    }
  }

  void add_failure(RowId run, std::int64_t ordinal) {
    Failure failure = load_failure(database_, run, ordinal).value();
    // An older parser may have copied the command from the log.
    if (is_outdated(database_, run)) failure.rerun.clear();
    failures_.push_back(trace_failure(database_, run, std::move(failure), changed_));
    if (job_url_.empty()) job_url_ = load_heading(database_, run).fields.url;
  }

  Connection& database_;
  RepositoryFiles changed_;
  std::vector<TracedFailure> failures_;
  std::size_t own_failures_ = 0;
  std::string job_url_;
};

/// Bisects with a test that the range did not change if it can, since such a test exists
/// throughout.
Bisection choose_bisection(const CommitRange& range, std::span<const CommitDiff> diffs,
                           std::span<const TracedFailure> failures, const BisectSetup& setup) {
  std::set<std::string_view> changed;
  for (const CommitDiff& diff : diffs) {
    for (const FileDiff& file : diff.files) {
      for (const std::string_view name : file.definitions) {
        changed.insert(name.substr(name.rfind('.') + 1));
      }
    }
  }
  Bisection chosen = bisect_line(range, Failure{}, setup);
  for (const TracedFailure& traced : failures) {
    const Bisection each = bisect_line(range, traced.failure, setup);
    const std::string key = test_key(test_family(traced.failure.test));
    if (!each.command.empty() && !changed.contains(test_leaf(key))) return each;
    if (chosen.command.empty()) chosen = each;
  }
  return chosen;
}

}  // namespace

SuspectReport find_suspects(Connection& database, const StoredCluster& cluster,
                            const Policy& policy, const BisectSetup& setup) {
  const std::optional<Breakage> breakage =
      BreakageFinder(database, policy).find_latest(cluster.row);
  const std::optional<CommitRange> range = range_of_breakage(breakage);
  if (!breakage) return {.why_none = "It has not broken trunk."};
  if (!range) return {.why_none = "No stored run shows a good commit before it began."};

  const std::vector<CommitDiff> diffs = load_diffs(database, cluster.project, *range);
  const ProblemSample sample(database, cluster, breakage->failing_since, files_changed_by(diffs),
                             policy);
  SuspectReport report{.range = range,
                       .commit_count = diffs.size(),
                       .suspects = rank_suspects(diffs, sample.failures()),
                       .compare_link = compare_link(sample.job_url(), *range),
                       .bisection = choose_bisection(*range, diffs, sample.own_failures(), setup)};
  // An outage begins whenever it does, so being the only commit in its range is no evidence.
  const bool is_outage = std::ranges::any_of(
      sample.own_failures(),
      [](const TracedFailure& traced) { return traced.failure.kind == Kind::infrastructure; });
  if (is_outage) {
    std::erase_if(report.suspects, [](const Suspect& suspect) { return suspect.score == 0; });
  }
  if (diffs.empty()) {
    report.why_none =
        "What these commits changed is not stored; `faultline suspects --checkout` reads it from git.";
  } else if (report.suspects.empty() && is_outage) {
    report.why_none = "It looks like an outage, and no commit stands out by what it changed.";
  } else if (report.suspects.empty()) {
    report.why_none = concat(
        {"None of the ", counted(diffs.size(), "commit"), " stands out by what it changed."});
  }
  return report;
}

std::vector<CommitRange> find_missing_ranges(Connection& database, RowId run,
                                             const Policy& policy) {
  constexpr std::size_t max_clusters = 20;
  const RunFields fields = load_heading(database, run).fields;
  std::vector<CommitRange> ranges;
  const auto add = [&](const std::optional<CommitRange>& range) {
    if (range && is_commit_hash(range->base) && is_commit_hash(range->head) &&
        std::ranges::count(ranges, *range) == 0 && !has_diffs(database, fields.project, *range)) {
      ranges.push_back(*range);
    }
  };
  BreakageFinder finder(database, policy);
  for (const Cluster& cluster : load_run_clusters(database, run, max_clusters)) {
    if (!policy.is_trunk(fields)) {
      add(range_of_change(fields));  // which is the same for every cluster
      break;
    }
    add(range_of_breakage(finder.find_latest(load_cluster(database, cluster.id).row)));
  }
  return ranges;
}

std::map<const Gate::Group*, std::vector<std::string>> find_changed_files(Connection& database,
                                                                          const Gate& gate) {
  constexpr std::size_t max_groups = 50;
  const std::vector<const Gate::Group*> groups = gate.groups();
  std::map<std::string, RepositoryFiles> files_by_commit;
  std::map<const Gate::Group*, std::vector<std::string>> changed;
  for (const Gate::Group* group : std::span(groups).first(std::min(groups.size(), max_groups))) {
    if (is_excused(group->judgement.verdict)) continue;
    const Gate::Group::Example& example = group->examples.front();
    const RunFields fields = load_heading(database, example.run).fields;
    const std::optional<CommitRange> range = range_of_change(fields);
    if (!range) continue;
    const auto [files, is_new] = files_by_commit.try_emplace(fields.commit);
    if (is_new) files->second = files_changed_by(load_diffs(database, fields.project, *range));
    std::vector<std::string> paths =
        trace_failure(database, example.run, example.failure, files->second).files_on_stack();
    if (!paths.empty()) changed.emplace(group, std::move(paths));
  }
  return changed;
}

}  // namespace faultline
