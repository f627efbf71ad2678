#include <array>

#include "faultline/error.h"
#include "github/webhook.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "outbox/github_events.h"

namespace faultline::http {
namespace {

constexpr std::string_view signature_header = "x-hub-signature-256";

void check_webhook_header(const ServerContext& context, const Request& request,
                          const Query& /*query*/, const Grant& /*grant*/) {
  if (context.github_webhook_secret.empty()) {
    throw Error(Error::Code::not_found, "webhooks are off; set FAULTLINE_GITHUB_WEBHOOK_SECRET");
  }
  if (!request.header(signature_header)) {
    throw Error(Error::Code::unauthorised,
                "X-Hub-Signature-256 is missing; give the webhook a secret");
  }
}

Response post_webhook(const Call& call) {
  std::string body = call.request.body < 0 ? "" : call.body().read_all();
  if (!github::is_signed(body, call.request.header(signature_header).value(),
                         call.context.github_webhook_secret)) {
    throw Error(Error::Code::unauthorised, "the signature is wrong; check the webhook's secret");
  }
  const std::string_view event = call.request.header("x-github-event").value_or("");
  if (event == "ping") return ok(document({{"queued", false}}));
  if (body.starts_with("payload=")) body = Query("?" + body).text("payload");
  simdjson::dom::parser parser;
  Json payload;
  if (parser.parse(body).get(payload) != simdjson::SUCCESS) {
    throw Error(Error::Code::invalid, "the payload is not JSON");
  }
  const bool is_queued = accept_github_event(call.service, event, payload);
  return {.status = is_queued ? 202U : 200U, .body = document({{"queued", is_queued}})};
}

object delivery_json(const Delivery& delivery) {
  return {{"id", delivery.id},
          {"kind", delivery.kind},
          {"subject", delivery.subject},
          {"state", delivery.state},
          {"attempts", delivery.attempts},
          {"at", format_time(delivery.at)},
          {"note", or_null(delivery.note)}};
}

Response get_deliveries(const Call& call) {
  const std::string state = to_lower(call.query.text("state"));
  if (!is_any_of(state, {"", Delivery::pending, Delivery::done, Delivery::failed})) {
    throw Error(Error::Code::invalid, "'state' must be pending, done or failed");
  }
  return ok(
      document(page_json(list_deliveries(*call.read(), state, call.query.page()), delivery_json)));
}

Response post_retry(const Call& call) {
  const Delivery retried = call.service.retry(call.row_id("delivery"));
  return {.status = 202, .body = document(delivery_json(retried))};
}

}  // namespace

std::span<const Route> delivery_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"POST", "/webhooks/github", Permission::none, no_project, "", post_webhook,
       Route::Body::document, check_webhook_header},
      {"GET", "/api/v1/deliveries", Permission::admin, all_projects, "state limit cursor",
       get_deliveries},
      {"POST", "/api/v1/deliveries/{}/retry", Permission::admin, all_projects, "", post_retry},
  });
  return routes;
}

}  // namespace faultline::http
