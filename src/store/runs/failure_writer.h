#pragma once

#include <optional>
#include <span>

#include "store/db/steps.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// The fields of a stored run that writing its failures needs.
struct RunKey {
  RowId id;
  Project project;
  Time at;
  /// The first run of the same try. Absent if this run is the first.
  std::optional<RowId> part_of;
};

/// Stores the report's failures and results with their messages and tests, and adds the failures to
/// the daily counts and the clusters' sizes.
void write_failures_and_results(Steps& steps, const RunKey& run, const LogReport& report,
                                std::span<const Signature> signatures, const Signing& signing);

}  // namespace faultline
