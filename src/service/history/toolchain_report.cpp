#include "service/history/toolchain_report.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "cluster/problems.h"
#include "service/history/stored_problems.h"

namespace faultline {
namespace {

/// `builds` are newest first, and so is the result.
std::vector<ToolchainReport::Toolchain> count_by_toolchain(std::span<const PackageBuild> builds) {
  std::vector<ToolchainReport::Toolchain> toolchains;
  std::map<std::string_view, std::size_t> indices;
  for (const PackageBuild& build : builds) {
    const auto [entry, is_new] = indices.try_emplace(build.toolchain, toolchains.size());
    if (is_new) toolchains.push_back({.name = build.toolchain, .last_built = build.at});
    ToolchainReport::Toolchain& toolchain = toolchains[entry->second];
    ++toolchain.packages;
    if (!build.has_passed) ++toolchain.failed;
  }
  return toolchains;
}

/// Finds the other toolchains with which a failed package's software does build.
class PassingPackages {
 public:
  /// `builds` are newest first, and must outlive this.
  explicit PassingPackages(std::span<const PackageBuild> builds) {
    for (const PackageBuild& build : builds) {
      if (build.has_passed) by_software_[key_of(build)].push_back(&build);
    }
  }

  std::optional<PackageBuild> in_another_toolchain(const PackageBuild& failed) const {
    const auto found = by_software_.find(key_of(failed));
    if (found == by_software_.end()) return std::nullopt;
    for (const PackageBuild* passed : found->second) {
      if (passed->toolchain != failed.toolchain) return *passed;
    }
    return std::nullopt;
  }

 private:
  using Key = std::tuple<std::string_view, std::string_view, std::string_view>;
  static Key key_of(const PackageBuild& build) {
    return {build.project, build.software, build.platform};
  }

  std::map<Key, std::vector<const PackageBuild*>> by_software_;
};

std::vector<Problem> problems_of_packages(std::span<const ToolchainReport::FailedPackage> failed) {
  ProblemFinder finder;
  for (const ToolchainReport::FailedPackage& package : failed) {
    if (!package.cause) continue;
    // Two packages that each have a main.c, or a test of one name, have nothing in common by that.
    Failure cause = *package.cause;
    cause.test.clear();
    cause.message.location.clear();
    finder.add(cause, /*is_cause=*/true);
  }
  return finder.find();
}

/// Gives each failed package its problem, and sorts them by it. Those with none come last.
void arrange_by_problem(ToolchainReport& report) {
  const ProblemIds ids(report.problems);
  std::map<std::uint64_t, std::size_t> ranks{{0, report.problems.size()}};
  for (std::size_t i = 0; i < report.problems.size(); ++i) ranks[report.problems[i].id] = i;
  for (ToolchainReport::FailedPackage& package : report.failed) {
    if (package.cause) package.problem = ids.of(package.cause->cluster);
  }
  std::ranges::stable_sort(report.failed, {}, [&](const ToolchainReport::FailedPackage& package) {
    return std::pair(ranks.at(package.problem), std::string_view(package.build.software));
  });
}

}  // namespace

ToolchainReport report_on_toolchains(Connection& database, const RunFilter& filter,
                                     const std::set<std::string>& chosen) {
  const std::vector<PackageBuild> builds = latest_package_builds(database, filter);
  const PassingPackages passing(builds);
  ToolchainReport report{.toolchains = count_by_toolchain(builds)};
  for (const PackageBuild& build : builds) {
    if (build.has_passed || (!chosen.empty() && !chosen.contains(build.toolchain))) continue;
    report.failed.push_back({.build = build,
                             .cause = load_run(database, build.run).cause,
                             .passes_with = passing.in_another_toolchain(build)});
  }
  report.problems = problems_of_packages(report.failed);
  apply_given_titles(database, report.problems);
  arrange_by_problem(report);
  return report;
}

}  // namespace faultline
