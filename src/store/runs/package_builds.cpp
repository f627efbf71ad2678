#include "store/runs/package_builds.h"

#include <fmt/core.h>
#include <set>
#include <tuple>

namespace faultline {
namespace {

/// SQL for the value of the run's label `name:value`, or NULL. A semicolon sorts after a colon.
std::string value_of_label(std::string_view name) {
  return fmt::format(
      "(SELECT substr(label, {1}) FROM run_labels WHERE run_id = r.id"
      " AND label > '{0}:' AND label < '{0};')",
      name, name.size() + 2);
}

}  // namespace

std::vector<PackageBuild> latest_package_builds(Connection& database, const RunFilter& filter) {
  static const std::string select = fmt::format(
      R"(
      SELECT r.id, p.name, r.job, coalesce({}, '') || coalesce({}, ''), {} AS toolchain,
        r.platform, r.at, r.outcome = 'passed'
      FROM runs r CROSS JOIN projects p ON p.id = r.project_id)",
      value_of_label("version"), value_of_label("versionsuffix"), value_of_label("toolchain"));
  Conditions conditions = filter.conditions();
  conditions.add("toolchain IS NOT NULL AND r.outcome != 'unknown'", {});

  std::vector<PackageBuild> builds;
  std::set<std::tuple<std::string, std::string, std::string, std::string, std::string>> seen;
  for (Rows row = conditions.query(database, select, "ORDER BY r.at DESC, r.id DESC");
       row.next();) {
    PackageBuild build{.run = row.integer(),
                       .project = row.text(),
                       .software = row.text(),
                       .version = row.text(),
                       .toolchain = row.text(),
                       .platform = row.text(),
                       .at = row.time(),
                       .has_passed = row.flag()};
    const bool is_latest =
        seen.emplace(build.project, build.software, build.version, build.toolchain, build.platform)
            .second;
    if (is_latest) builds.push_back(std::move(build));
  }
  return builds;
}

}  // namespace faultline
