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

/// Loads the runs that verdicts are based on, each once for a whole request, so that judging every
/// shard of a job takes time in proportion to their number. A cache serves one snapshot of the
/// database, and must not outlive the connection or the policy. The references that it returns are
/// valid as long as the cache is.
class ResultCache {
 public:
  /// One job's results at one trunk commit.
  struct TrunkJob {
    JobResults results;
    /// The runs in `results` that an older parser read.
    std::vector<RunId> outdated;
  };
  struct Outline : CommitOutline {
    /// The keys of the jobs, indexed by platform and by name without numbers. Jobs that share an
    /// entry may be shards of one suite.
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> siblings;
  };

  ResultCache(Connection& database, const Policy& policy) : database_(database), policy_(policy) {}

  Connection& database() const { return database_; }
  const Policy& policy() const { return policy_; }

  /// Returns the shard that the run belongs to, with all the shard's runs at that commit.
  const Shard& shard_of(RunId run);
  /// Returns the job's trunk results at a commit. If `shard` is given, they cover only the runs
  /// with that full job name.
  const TrunkJob& trunk_job(RowId job, RowId commit,
                            const std::optional<std::string>& shard = std::nullopt);
  const Outline& outline_of(RowId commit);
  /// Returns the result of `recent_trunk_runs_with`, cached for each cluster and commit.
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
