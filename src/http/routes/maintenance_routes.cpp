#include <array>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "store/admin/deliveries.h"
#include "store/admin/removal.h"

namespace faultline::http {
namespace {

Response get_health(const Call& /*call*/) { return ok(document({{"status", "ok"}})); }

Response get_metrics(const Call& call) {
  Metrics& metrics = call.site.metrics;
  const Store::Snapshot snapshot = call.read();
  const ReclusterStatus job = call.service.recluster_job().status();
  metrics.set("faultline_runs", "Runs in the database", count_runs(*snapshot));
  metrics.set("faultline_database_bytes", "Bytes that the database uses", bytes_in_use(*snapshot));
  metrics.set("faultline_disk_free_bytes", "Bytes free beside the database",
              std::filesystem::space(call.service.store().directory()).available);
  metrics.set("faultline_deliveries_pending", "Deliveries that wait",
              count_deliveries(*snapshot, Delivery::pending));
  metrics.set("faultline_deliveries_failed", "Deliveries that were given up",
              count_deliveries(*snapshot, Delivery::failed));
  if (job.state == ReclusterStatus::State::done && !job.dry_run) {
    metrics.set("faultline_recluster_success_timestamp_seconds", "When re-clustering last finished",
                job.finished_at.value().time_since_epoch().count());
  }
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics.text()};
}

Response post_prune(const Call& call) {
  constexpr std::int64_t days_since_1970_at_most = 100'000;
  RetentionPolicy policy{.bytes = call.query.positive("keep_bytes")};
  if (const auto days = call.query.positive("keep_days")) {
    policy.age = std::chrono::days(std::min(*days, days_since_1970_at_most));
  }
  if (!policy.age && !policy.bytes) {
    throw Error(Error::Code::invalid, "say what to keep: a number of days, a size or both");
  }
  const std::uint64_t removed = call.service.retention().enforce(policy);
  return ok(
      document({{"runs_removed", removed}, {"bytes", bytes_in_use(*call.service.store().read())}}));
}

}  // namespace

std::span<const Route> upkeep_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/healthz", Need::nothing, "", get_health},
      {"GET", "/metrics", Need::read_all, "", get_metrics},
      {"POST", "/api/v1/prune", Need::admin_all, "keep_days keep_bytes", post_prune},
  });
  return routes;
}

}  // namespace faultline::http
