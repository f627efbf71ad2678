#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"

namespace faultline::http {
namespace {

object grant_json(const Grant& grant) {
  const std::string scopes = grant.scopes();
  return {{"scopes", list_of(split(scopes, ","))},
          {"project", or_null(grant.project)},
          {"pull_requests_only", grant.pull_requests_only}};
}

object token_json(const AccessToken& token) {
  return merged({{"id", token.id},
                 {"name", token.name},
                 {"created_at", format_time(token.created_at)},
                 {"revoked_at", or_null(token.revoked_at)}},
                grant_json(token.grant));
}

Response get_access(const Call& call) {
  return ok(document(
      merged({{"token", or_null(call.caller.name)}, {"is_open", call.service.tokens().is_empty()}},
             grant_json(call.caller.grant))));
}

Response get_tokens(const Call& call) {
  return ok(document(page_json(
      page_by_position(call.service.tokens().list(), call.query.page(whole_list)), token_json)));
}

Response post_token(const Call& call) {
  std::string scopes;
  for (const auto& [name, scope] : call.query.parameters()) {
    if (name == "scope") extend(scopes, ",", scope);
  }
  Grant grant = Grant::of_scopes(scopes);
  if (!call.query.text("project").empty()) grant.project = call.project();
  grant.pull_requests_only = call.query.flag("pull_requests_only");
  const TokenRegistry::Issued issued = call.service.issue_token(call.query.text("name"), grant);
  return {.status = 201,
          .body = document(merged(token_json(issued.token), {{"secret", issued.secret}})),
          .headers = {{"Cache-Control", "no-store"}}};
}

Response delete_token(const Call& call) {
  return ok(document(token_json(call.service.revoke_token(call.id))));
}

}  // namespace

std::span<const Route> token_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/access", Permission::any_token, no_project, "", get_access},
      {"GET", "/api/v1/tokens", Permission::admin, all_projects, "limit cursor", get_tokens},
      {"POST", "/api/v1/tokens", Permission::admin, all_projects,
       "name scope project pull_requests_only", post_token},
      {"DELETE", "/api/v1/tokens/{}", Permission::admin, all_projects, "", delete_token},
  });
  return routes;
}

}  // namespace faultline::http
