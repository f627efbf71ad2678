#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "model/policy.h"
#include "store/history/evidence.h"
#include "verdict/standing.h"

namespace faultline {

/// The runs that verdicts rest on, each loaded once for a whole request, so that judging every
/// shard of a job takes time in proportion to their number. It is for one snapshot of the database,
/// and must not outlive its arguments. What it returns lives as long as it does.
class ResultCache {
 public:
  struct TrunkJob {
    JobResults results;
    /// Those of its runs that an older parser read.
    std::vector<RunId> outdated;
  };
  struct Outline : CommitOutline {
    /// The keys of the jobs, by their platform and their name without numbers.
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> siblings;
  };

  ResultCache(Connection& database, const Policy& policy) : database_(database), policy_(policy) {}

  Connection& database() const { return database_; }
  const Policy& policy() const { return policy_; }

  /// The shard that holds the run, with all its runs at that commit.
  const Shard& shard_of(RunId run);
  /// The job's trunk runs at a commit: those of the shard with this name, or else all.
  const TrunkJob& trunk_job(RowId job, RowId commit,
                            const std::optional<std::string>& shard = std::nullopt);
  const Outline& outline_of(RowId commit);
  const std::vector<RunId>& recent_trunk_failures(std::uint64_t cluster, const RunHeading& run);

 private:
  Connection& database_;
  const Policy& policy_;
  std::map<RunId, std::shared_ptr<const Shard>> shards_;
  std::map<std::tuple<RowId, RowId, std::optional<std::string>>, TrunkJob> trunk_jobs_;
  std::map<RowId, Outline> outlines_;
  std::map<std::pair<std::uint64_t, std::optional<RowId>>, std::vector<RunId>> recent_failures_;
};

}  // namespace faultline
