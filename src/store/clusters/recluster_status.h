#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// Failures that re-clustering took from one cluster to another, both named by their public ids.
struct ClusterMove {
  std::uint64_t from = 0;
  /// 0 for a new cluster that a dry run did not make.
  std::uint64_t to = 0;
  std::uint64_t failures = 0;
};

/// The progress or the result of one run of the re-clustering job.
struct ReclusterStatus {
  enum class State : std::uint8_t { never_run, running, done, failed };

  State state = State::never_run;
  bool dry_run = false;
  std::optional<Time> started_at;
  std::optional<Time> finished_at;
  /// What the job is doing, or why it failed. Empty once it is done.
  std::string detail;
  /// The name of the backends that computed the sketches. Empty until the job ends.
  std::string backend;

  std::uint64_t signatures = 0;
  std::uint64_t clusters = 0;
  std::uint64_t messages_signed_again = 0;
  std::uint64_t signatures_moved = 0;
  std::uint64_t clusters_merged = 0;
  std::uint64_t clusters_created = 0;
  std::uint64_t lines_sketched = 0;
  std::uint64_t causes_changed = 0;
  /// The number of runs that were parsed again because an older parser had read them.
  std::uint64_t runs_read_again = 0;
  std::vector<ClusterMove> moves;
};

/// Saves the status of a job that is done, in place of the previous one.
void save_recluster_status(Connection& database, const ReclusterStatus& status);
/// Returns the saved status, or one in the state `never_run` if there is none.
ReclusterStatus load_recluster_status(Connection& database);

}  // namespace faultline
