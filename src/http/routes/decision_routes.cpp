#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"

namespace faultline::http {
namespace {

object decision_json(const Decision& decision) {
  return {{"id", decision.id},
          {"project", decision.project},
          {"cluster", format_id(decision.cluster)},
          {"other_cluster", id_or_null(decision.other_cluster)},
          {"overridden", decision.is_overridden},
          {"action", name_of(decision.action)},
          {"value", or_null(decision.value)},
          {"made", stamp_json(decision.made)},
          {"undone", stamp_json(decision.undone)}};
}

Response post_decision(const Call& call) {
  Decision decision{.action = action_named(call.query.text("action")),
                    .cluster = call.cluster_id(),
                    .made = call.stamp()};
  decision.value = decision.action == Decision::Action::link ? call.query.link("value")
                                                             : call.query.text("value");
  return {.status = 201, .body = document(decision_json(call.service.decide(decision)))};
}

Response get_decisions(const Call& call) {
  return ok(document(page_json(list_decisions(*call.read(), call.query.text("project"),
                                              call.cluster_in("cluster"), call.query.page()),
                               decision_json)));
}

Response delete_decision(const Call& call) {
  return ok(document(decision_json(call.service.undo(call.row_id("decision"), call.stamp()))));
}

}  // namespace

std::span<const Route> decision_routes() {
  static constexpr auto routes = std::to_array<Route>({
      long_running({"POST", "/api/v1/clusters/{}/decisions", Permission::admin, by_cluster_in_path,
                    "project action value by", post_decision}),
      {"GET", "/api/v1/decisions", Permission::read, by_project, "project cluster limit cursor",
       get_decisions},
      long_running({"DELETE", "/api/v1/decisions/{}", Permission::admin, by_decision_in_path,
                    "project by", delete_decision}),
  });
  return routes;
}

}  // namespace faultline::http
