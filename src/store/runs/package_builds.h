// Runs that are builds of packages, as the EasyBuild hook posts them: the job names the software,
// and labels give its `version:`, `versionsuffix:` and `toolchain:`.
#pragma once

#include <string>
#include <vector>

#include "store/runs/runs.h"

namespace faultline {

struct PackageBuild {
  RowId run = 0;
  std::string project;
  std::string software;
  /// With its suffix, such as "2.1.2-CUDA-12.1.1".
  std::string version;
  std::string toolchain;
  std::string platform;
  Time at;
  bool has_passed = false;
};

/// Returns the latest build of each package among the runs that match the filter, newest first. A
/// package is one version of one software, with one toolchain, on one platform. Runs that have no
/// toolchain, or whose outcome is unknown, are left out.
std::vector<PackageBuild> latest_package_builds(Connection& database, const RunFilter& filter);

}  // namespace faultline
