#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/db/connection.h"

namespace faultline {

struct ReclusterStatus {
  enum class State : std::uint8_t { never_run, running, done, failed };

  State state = State::never_run;
  bool dry_run = false;
  std::optional<Time> started_at;
  std::optional<Time> finished_at;
  /// What it is doing, or why it failed.
  std::string detail;
  /// The kernels that did the sketching.
  std::string backend;

  std::uint64_t signatures = 0;
  std::uint64_t clusters = 0;
  std::uint64_t messages_signed_again = 0;
  std::uint64_t signatures_moved = 0;
  std::uint64_t clusters_merged = 0;
  std::uint64_t clusters_created = 0;
  std::uint64_t lines_sketched = 0;
  std::uint64_t causes_changed = 0;
  /// Those that an older parser had read.
  std::uint64_t runs_read_again = 0;
};

/// Of one that is done, in place of the last.
void save_recluster_status(Connection& database, const ReclusterStatus& status);
ReclusterStatus load_recluster_status(Connection& database);

}  // namespace faultline
