// What a toolchain broke, across all the software of a site.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "store/runs/package_builds.h"

namespace faultline {

/// The state of packages, each by its latest build.
struct ToolchainReport {
  struct Toolchain {
    std::string name;
    std::size_t packages = 0;
    std::size_t failed = 0;
    Time last_built;
  };
  struct FailedPackage {
    PackageBuild build;
    /// Absent if its log shows no error.
    std::optional<Failure> cause;
    /// The id of its cause's problem, or 0 if that is in no cluster.
    std::uint64_t problem = 0;
    /// The newest passing package of the same software and platform, in another toolchain.
    std::optional<PackageBuild> passes_with;
  };

  /// Every toolchain, chosen or not, the most recently built first.
  std::vector<Toolchain> toolchains;
  /// The failed packages of the chosen toolchains, in the order of their problems.
  std::vector<FailedPackage> failed;
  /// The problems among their causes, largest first. Each package counts as one failure.
  std::vector<Problem> problems;
};

/// If `chosen` is empty, every toolchain is.
ToolchainReport report_on_toolchains(Connection& database, const RunFilter& filter,
                                     const std::set<std::string>& chosen);

}  // namespace faultline
