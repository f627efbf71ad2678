#include <array>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "store/admin/removal.h"

namespace faultline::http {
namespace {

Response get_health(const Call& /*call*/) { return ok(document({{"status", "ok"}})); }

Response get_metrics(const Call& call) {
  Metrics& metrics = call.context.metrics;
  const Service::Statistics figures = call.service.statistics(*call.read());
  metrics.set("faultline_runs", "Runs in the database", figures.runs);
  metrics.set("faultline_database_bytes", "Bytes that the database uses", figures.database_bytes);
  metrics.set("faultline_disk_free_bytes", "Bytes free beside the database",
              figures.free_disk_bytes);
  metrics.set("faultline_deliveries_pending", "Deliveries that wait", figures.pending_deliveries);
  metrics.set("faultline_deliveries_failed", "Deliveries that were given up",
              figures.failed_deliveries);
  if (figures.reclustered_at) {
    metrics.set("faultline_recluster_success_timestamp_seconds", "When re-clustering last finished",
                figures.reclustered_at->time_since_epoch().count());
  }
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics.text()};
}

Response post_prune(const Call& call) {
  // More days than this keep every run too, and could overflow a time.
  constexpr std::int64_t max_days = 100'000;
  RetentionPolicy policy{.bytes = call.query.positive("keep_bytes")};
  if (const auto days = call.query.positive("keep_days")) {
    policy.age = std::chrono::days(std::min(*days, max_days));
  }
  if (!policy.age && !policy.bytes) {
    throw Error(Error::Code::invalid, "say what to keep: a number of days, a size or both");
  }
  const std::uint64_t removed = call.service.prune(policy);
  return ok(document({{"runs_removed", removed}, {"bytes", bytes_in_use(*call.service.read())}}));
}

}  // namespace

std::span<const Route> maintenance_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/healthz", Permission::none, no_project, "", get_health},
      {"GET", "/metrics", Permission::read, all_projects, "", get_metrics},
      long_running({"POST", "/api/v1/prune", Permission::admin, all_projects,
                    "keep_days keep_bytes", post_prune}),
  });
  return routes;
}

}  // namespace faultline::http
