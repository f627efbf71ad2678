// What the driver of other machines calls. A bundle is stored as it is, so all need an admin.

#include <array>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/ingest/seal.h"
#include "service/recluster/remote_executor.h"

namespace faultline::http {
namespace {

Response get_seal(const Call& call) {
  return ok(document({{"seal", seal_of(call.service.rules())}}));
}

Response post_bundle(const Call& call) {
  const Bundle bundle = Bundle::read(call.body(), call.service.rules());
  if (std::ranges::any_of(
          bundle.runs, [&](const NewRun& run) { return run.fields.project != call.project(); })) {
    throw Error(Error::Code::conflict, "the bundle is not for the project " + call.project());
  }
  const Service::Upload upload = call.service.ingest(bundle);
  const auto added = std::ranges::count_if(upload.runs, &Receipt::is_new);
  return {.status = added > 0 ? 201U : 200U,
          .body = document(
              {{"runs", list_of(upload.runs, std::mem_fn(&Receipt::run))}, {"new", added}})};
}

Response post_sources(const Call& call) {
  const std::string text = call.document();
  const Store::Snapshot snapshot = call.read();
  std::vector<std::string_view> keys = split(text, "\n");
  std::erase_if(keys, [&, project = call.project()](std::string_view key) {
    return !has_source(*snapshot, project, key);
  });
  return ok(document({{"stored", list_of(keys)}}));
}

Response take_shard(const Call& call) {
  return {.content_type = "application/octet-stream",
          .body = call.service.recluster_job().task_queue().take().value_or("")};
}

Response post_result(const Call& call) {
  return_result(call.body().read_all(), call.service.rules(),
                call.service.recluster_job().task_queue());
  return ok(document({}));
}

}  // namespace

std::span<const Route> worker_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/workers/seal", Need::admin, "project", get_seal},
      {"POST", "/api/v1/workers/bundles", Need::admin, "project", post_bundle, Route::Body::log},
      {"POST", "/api/v1/workers/sources", Need::admin, "project", post_sources,
       Route::Body::document},
      {"POST", "/api/v1/workers/shards", Need::admin_all, "", take_shard},
      {"POST", "/api/v1/workers/results", Need::admin_all, "", post_result, Route::Body::log},
  });
  return routes;
}

}  // namespace faultline::http
