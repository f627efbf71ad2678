#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"

namespace faultline::http {
namespace {

std::string describe_job(const ReclusterStatus& status) {
  constexpr std::array<std::string_view, 4> states{"never-run", "running", "done", "failed"};
  return document({{"state", states.at(std::size_t(status.state))},
                   {"dry_run", status.dry_run},
                   {"started_at", or_null(status.started_at)},
                   {"finished_at", or_null(status.finished_at)},
                   {"detail", or_null(status.detail)},
                   {"backend", or_null(status.backend)},
                   {"signatures", status.signatures},
                   {"clusters", status.clusters},
                   {"messages_signed_again", status.messages_signed_again},
                   {"signatures_moved", status.signatures_moved},
                   {"clusters_merged", status.clusters_merged},
                   {"clusters_created", status.clusters_created},
                   {"lines_sketched", status.lines_sketched},
                   {"causes_changed", status.causes_changed},
                   {"runs_read_again", status.runs_read_again}});
}

Response post_recluster(const Call& call) {
  const std::string backend = call.query.text("backend");
  const ReclusterOptions options{backend_named(backend.empty() ? "auto" : backend),
                                 call.query.flag("dry_run"), call.query.flag("distributed")};
  return {.status = 202, .body = describe_job(call.service.start_reclustering(options))};
}

Response get_recluster(const Call& call) {
  return ok(describe_job(call.service.recluster_status()));
}

}  // namespace

std::span<const Route> recluster_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"POST", "/api/v1/recluster", Permission::admin, all_projects,
       "project backend dry_run distributed", post_recluster},
      {"GET", "/api/v1/recluster", Permission::read, all_projects, "", get_recluster},
  });
  return routes;
}

}  // namespace faultline::http
