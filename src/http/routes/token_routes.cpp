#include <array>

#include "faultline/error.h"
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
      merged({{"token", or_null(call.caller.name)}, {"is_open", call.service.keyring().is_empty()}},
             grant_json(call.caller.grant))));
}

Response get_tokens(const Call& call) {
  return ok(document(page_json(
      page_by_position(call.service.keyring().list(), call.query.page(whole_list)), token_json)));
}

Response post_token(const Call& call) {
  std::string scopes;
  for (const auto& [name, scope] : call.query.parameters()) {
    if (name == "scope") extend(scopes, ",", scope);
  }
  Grant grant = Grant::of_scopes(scopes);
  if (!call.query.text("project").empty()) grant.project = call.project();
  grant.pull_requests_only = call.query.flag("pull_requests_only");
  if (grant.pull_requests_only && grant.admin) {
    throw Error(Error::Code::invalid, "an admin token cannot be for pull requests only");
  }
  std::string name = call.query.text("name");
  if (name.empty()) {
    name = concat({"token-", std::to_string(call.service.keyring().list().size() + 1)});
  }
  const Keyring::Issued issued = call.service.keyring().create(name, grant);
  return {.status = 201,
          .body = document(merged(token_json(issued.token), {{"secret", issued.secret}})),
          .headers = {{"Cache-Control", "no-store"}}};
}

Response delete_token(const Call& call) {
  return ok(document(token_json(call.service.keyring().revoke(call.id))));
}

}  // namespace

std::span<const Route> token_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/access", Need::any_token, "", get_access},
      {"GET", "/api/v1/tokens", Need::admin_all, "limit cursor", get_tokens},
      {"POST", "/api/v1/tokens", Need::admin_all, "name scope project pull_requests_only",
       post_token},
      {"DELETE", "/api/v1/tokens/{}", Need::admin_all, "", delete_token},
  });
  return routes;
}

}  // namespace faultline::http
