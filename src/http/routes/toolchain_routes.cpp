#include <array>
#include <set>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/history/toolchain_report.h"

namespace faultline::http {
namespace {

object package_build_json(const PackageBuild& build) {
  return {{"run", build.run},
          {"project", build.project},
          {"software", build.software},
          {"version", build.version},
          {"toolchain", build.toolchain},
          {"platform", or_null(build.platform)},
          {"at", format_time(build.at)}};
}

object failed_package_json(const ToolchainReport::FailedPackage& package) {
  return merged(
      package_build_json(package.build),
      {{"cause", package.cause ? value(failure_json(*package.cause)) : value()},
       {"problem", id_or_null(package.problem)},
       {"passes_with",
        package.passes_with ? value(package_build_json(*package.passes_with)) : value()}});
}

object toolchain_json(const ToolchainReport::Toolchain& toolchain) {
  return {{"name", toolchain.name},
          {"packages", toolchain.packages},
          {"failed", toolchain.failed},
          {"last_built", format_time(toolchain.last_built)}};
}

Response get_toolchains(const Call& call) {
  const std::string names = call.query.text("toolchain");
  std::set<std::string> chosen;
  for (const std::string_view name : split(names, ",")) chosen.emplace(trim(name));
  ToolchainReport report = report_on_toolchains(*call.read(), call.run_filter(), chosen);

  const auto page = page_by_position(std::move(report.failed), call.query.page());
  std::set<std::uint64_t> on_page;
  for (const ToolchainReport::FailedPackage& package : page.items) on_page.insert(package.problem);
  std::erase_if(report.problems,
                [&](const Problem& problem) { return !on_page.contains(problem.id); });
  return ok(document(merged(page_json(page, failed_package_json),
                            {{"problems", list_of(report.problems, problem_json)},
                             {"toolchains", list_of(report.toolchains, toolchain_json)}})));
}

}  // namespace

std::span<const Route> toolchain_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/toolchains", Permission::read, by_project,
       "project toolchain platform since until limit cursor", get_toolchains},
  });
  return routes;
}

}  // namespace faultline::http
