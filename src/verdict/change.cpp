#include "verdict/change.h"

#include <algorithm>

#include "model/try_id.h"

namespace faultline {
namespace {

using Commits = std::vector<Change::Commit*>;

void add_report(Change::Commit& commit, const ChangeReport& report) {
  commit.sha = report.commit;
  if (report.commit_time) commit.commit_time = report.commit_time;
  if (report.started_at) {
    commit.first_start = std::min(commit.first_start.value_or(Time::max()), *report.started_at);
  }
  if (const auto build = BuildNumber::in_url(report.url); build && build->grows_with_time) {
    const auto [first, is_new] = commit.first_builds.try_emplace(build->prefix, build->number);
    if (!is_new) first->second = std::min(first->second, build->number);
    if (build->is_workflow_run()) {
      std::set<std::uint64_t>& runs = commit.workflow_runs[{report.job, report.name}];
      runs.insert(build->number);
      if (runs.size() > 1) commit.repeated_run = std::max(commit.repeated_run, *runs.rbegin());
    }
  }
  if (commit.first == nullptr || report.run < commit.first->run) commit.first = &report;
  commit.shards[report.job].emplace(report.name, &report);
}

/// Drops the commits that `value_of` shows to be older than another. Those without a value stay.
template <typename ValueOf>
void drop_older(Commits& commits, ValueOf value_of) {
  const auto newest = value_of(*std::ranges::max(
      commits, {}, [&](const Change::Commit* commit) { return value_of(*commit); }));
  std::erase_if(commits, [&](const Change::Commit* commit) {
    return value_of(*commit) && value_of(*commit) < newest;
  });
}

/// The commit that was pushed again after every other had been pushed, or null.
Change::Commit* find_pushed_again(const Commits& commits) {
  Change::Commit* const again = std::ranges::max(commits, {}, &Change::Commit::repeated_run);
  const auto was_pushed_before = [&](const Change::Commit* other) {
    return std::ranges::any_of(other->workflow_runs, [&](const auto& shard) {
      return *shard.second.begin() < again->repeated_run;
    });
  };
  return std::ranges::all_of(commits, was_pushed_before) ? again : nullptr;
}

Change::Commit* newest_of(Commits commits, const std::set<std::string>& url_prefixes) {
  if (Change::Commit* const again = find_pushed_again(commits)) return again;
  drop_older(commits, [](const Change::Commit& commit) { return commit.commit_time; });
  drop_older(commits, [](const Change::Commit& commit) { return commit.first_start; });
  for (const std::string& prefix : url_prefixes) {
    if (commits.size() == 1) break;
    drop_older(commits, [&](const Change::Commit& commit) {
      const auto found = commit.first_builds.find(prefix);
      return found == commit.first_builds.end() ? std::nullopt : std::optional(found->second);
    });
  }
  return std::ranges::max(commits, {},
                          [](const Change::Commit* commit) { return commit->first->run; });
}

}  // namespace

Change::Change(std::span<const ChangeReport> reports) {
  std::map<std::string_view, Commit> by_sha;
  for (const ChangeReport& report : reports) add_report(by_sha[report.commit], report);
  Commits left;
  std::set<std::string> url_prefixes;
  for (auto& [sha, commit] : by_sha) {
    left.push_back(&commit);
    for (const auto& [prefix, number] : commit.first_builds) url_prefixes.insert(prefix);
  }
  while (!left.empty()) {
    Commit* const newest = newest_of(left, url_prefixes);
    commits_.push_back(std::move(*newest));
    std::erase(left, newest);
  }
}

std::vector<MissingJob> Change::missing_at(std::string_view sha) const {
  constexpr std::ptrdiff_t commits_remembered = 10;
  const auto own = std::ranges::find(commits_, sha, &Commit::sha);
  if (own == commits_.end()) return {};
  const auto end = own + 1 + std::min(commits_remembered, commits_.end() - own - 1);

  std::vector<MissingJob> missing;
  std::set<std::int64_t> listed;
  for (const Commit& earlier : std::span(own + 1, end)) {
    for (const auto& [job, shards] : earlier.shards) {
      // Shards are counted, because their names may hold a runner's or change with their number.
      const auto present = own->shards.find(job);
      const bool has_reported = present != own->shards.end();
      if (has_reported && present->second.size() >= shards.size()) continue;
      if (!listed.insert(job).second) continue;
      for (const auto& [name, report] : shards) {
        if (report->project != own->first->project) continue;
        if (has_reported && present->second.contains(name)) continue;
        missing.push_back({job, report->name, report->platform, earlier.sha});
      }
    }
  }
  return missing;
}

}  // namespace faultline
