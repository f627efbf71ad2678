#include "service/history/result_cache.h"

#include "store/history/trunk.h"
#include "verdict/sibling_jobs.h"

namespace faultline {

const Shard& ResultCache::shard_of(RunId run) {
  if (!shards_.contains(run)) {
    const auto shard =
        std::make_shared<const Shard>(load_job_runs(database_, runs_of_shard(database_, run)));
    for (const JobRun& member : shard->runs()) shards_.emplace(member.id, shard);
  }
  return *shards_.at(run);
}

const ResultCache::TrunkJob& ResultCache::trunk_job(RowId job, RowId commit,
                                                    const std::optional<std::string>& shard) {
  const auto [entry, is_new] = trunk_jobs_.try_emplace({job, commit, shard});
  TrunkJob& loaded = entry->second;
  if (!is_new) return loaded;
  std::vector<JobRun> runs =
      load_job_runs(database_, trunk_runs_at(database_, job, commit, policy_, shard));
  for (const JobRun& run : runs) {
    loaded.results.commit = run.fields.commit;
    if (run.is_outdated) loaded.outdated.push_back(run.id);
  }
  loaded.results.shards = Shard::partition(std::move(runs));
  return loaded;
}

const ResultCache::Outline& ResultCache::outline_of(RowId commit) {
  if (const auto found = outlines_.find(commit); found != outlines_.end()) return found->second;
  Outline outline{load_outline(database_, commit, policy_)};
  for (const auto& [row, job] : outline.jobs) {
    outline.siblings[{job.platform, name_without_numbers(job.key)}].push_back(job.key);
  }
  return outlines_.emplace(commit, std::move(outline)).first->second;
}

const std::vector<RunId>& ResultCache::recent_trunk_failures(std::uint64_t cluster,
                                                             const RunHeading& run) {
  const auto [entry, is_new] = recent_failures_.try_emplace({cluster, run.commit_row});
  if (is_new) entry->second = recent_trunk_runs_with(database_, cluster, run, policy_);
  return entry->second;
}

}  // namespace faultline
