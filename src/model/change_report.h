#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/time.h"
#include "model/job_run.h"

namespace faultline {

/// What one run of a pull request says about its commit and its job.
struct ChangeReport {
  /// The run's id. Ids grow in the order of arrival.
  RunId run = 0;
  Time received_at;
  std::string project;
  std::string commit;
  std::optional<Time> commit_time;
  std::optional<Time> started_at;
  std::string url;
  /// The job's id, which is the same for all shards of one job on one platform.
  std::int64_t job = 0;
  /// The job's full name, shard included.
  std::string name;
  std::string platform;
};

}  // namespace faultline
