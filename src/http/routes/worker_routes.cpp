// The routes that the Dask driver calls. A bundle is stored without being parsed again, so every
// one of them needs an admin token.

#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/ingest/seal.h"

namespace faultline::http {
namespace {

Response get_seal(const Call& call) {
  return ok(document({{"seal", seal_of(call.service.rules())}}));
}

Response post_bundle(const Call& call) {
  const Bundle bundle = Bundle::read(call.body(), call.service.rules());
  const Service::Upload upload = call.service.ingest(bundle, call.project());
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

Response take_task(const Call& call) {
  return {.content_type = "application/octet-stream",
          .body = call.service.take_worker_task().value_or("")};
}

Response post_result(const Call& call) {
  call.service.accept_worker_result(call.body().read_all());
  return ok(document({}));
}

}  // namespace

std::span<const Route> worker_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/workers/seal", Permission::admin, by_project, "project", get_seal},
      {"POST", "/api/v1/workers/bundles", Permission::admin, by_project, "project", post_bundle,
       Route::Body::log},
      {"POST", "/api/v1/workers/sources", Permission::admin, by_project, "project", post_sources,
       Route::Body::document},
      {"POST", "/api/v1/workers/shards", Permission::admin, all_projects, "", take_task},
      {"POST", "/api/v1/workers/results", Permission::admin, all_projects, "", post_result,
       Route::Body::log},
  });
  return routes;
}

}  // namespace faultline::http
