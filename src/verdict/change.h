// The commits of a pull request: which is its latest, and which jobs are expected at each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/change_report.h"

namespace faultline {

/// A shard that reported at an earlier commit of a pull request, and not at the one being checked.
struct MissingJob {
  std::int64_t job = 0;
  std::string name;
  std::string platform;
  /// The last commit at which it reported.
  std::string last_commit;
};

/// The commits of one pull request, worked out from the reports of its runs.
class Change {
 public:
  /// What the reports at one commit say of it.
  struct Commit {
    std::string sha;
    std::optional<Time> commit_time;
    /// When the first of its runs started. Empty if no run says.
    std::optional<Time> first_start;
    /// The lowest build number, by the prefix of its URL.
    std::map<std::string, std::uint64_t> first_builds;
    /// The GitHub workflow runs in which each shard reported, by job and the shard's name.
    std::map<std::pair<std::int64_t, std::string_view>, std::set<std::uint64_t>> workflow_runs;
    /// The newest workflow run in which a shard reported here for a second time, or 0. GitHub
    /// starts a new run only for a pull request's head, so the commit was the head then, as after a
    /// force-push back to it.
    std::uint64_t repeated_run = 0;
    /// The report that arrived first.
    const ChangeReport* first = nullptr;
    /// One report of each shard, by job and then by the shard's name.
    std::map<std::int64_t, std::map<std::string_view, const ChangeReport*>> shards;
  };

  /// `reports` must outlive the Change.
  explicit Change(std::span<const ChangeReport> reports);

  /// The commits, newest first: by commit time, else by first start, else by build number, else by
  /// first arrival. A commit's later reports, such as a slow job's, therefore never move it up;
  /// only a `repeated_run` does.
  std::span<const Commit> commits() const { return commits_; }

  /// The shards that have not reported at `sha`, of each job that has fewer there than at one of
  /// the ten commits before it. Empty if `sha` is not among the commits.
  std::vector<MissingJob> missing_at(std::string_view sha) const;

 private:
  std::vector<Commit> commits_;
};

}  // namespace faultline
