#include "http/server/access.h"

#include "base/pattern.h"
#include "faultline/error.h"
#include "store/history/quarantines.h"

namespace faultline::http {
namespace {

[[noreturn]] void forbid(const std::string& why) { throw Error(Error::Code::forbidden, why); }

/// Any web page can make a browser send us a request, though it cannot read the answer.
void refuse_write_from_another_origin(const Request& request) {
  if (is_any_of(request.method, {"GET", "HEAD"})) return;
  const auto origin = request.header("origin");
  const auto site = request.header("sec-fetch-site");
  // Sec-Fetch-Site is trusted before Origin, since a proxy may have changed Host.
  const bool is_own = site ? is_any_of(*site, {"same-origin", "none"})
                           : !origin || after(*origin, "://") == request.header("host");
  if (!is_own) forbid("a page from another origin may not change anything here");
}

/// A server that has no token lets in only callers on its own machine.
void require_local_caller(const Request& request) {
  // HTTP/1.0 with `Connection: close` is all that tells nginx's bare proxy_pass from a client.
  bool is_forwarded = request.is_http_1_0 && request.header("connection") == "close";
  for (const std::string_view name : {"forwarded", "via", "x-forwarded-for", "x-forwarded-host",
                                      "x-forwarded-proto", "x-real-ip"}) {
    is_forwarded = is_forwarded || request.header(name);
  }
  if (is_forwarded) {
    forbid("a server with no token does not answer through a proxy; run `faultline token create`");
  }

  // Any other host name may be a stranger's, pointed at this machine by DNS rebinding.
  static const Pattern loopback(R"((?i)^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$)");
  if (!loopback.matches(request.header("host").value_or("localhost"))) {
    forbid("a server with no token answers only as localhost; run `faultline token create`");
  }
}

bool is_for_all_projects(const Route& route) {
  return route.isolation.check == Isolation::Check::refuse;
}

bool satisfies(const Grant& grant, const Route& route) {
  if (is_for_all_projects(route) && !grant.project.empty()) return false;
  switch (route.permission) {
    case Permission::none:
      return true;
    case Permission::any_token:
    case Permission::read_or_ingest:
      return grant.read || grant.ingest;
    case Permission::read:
      return grant.read;
    case Permission::ingest:
      return grant.ingest;
    case Permission::admin:
      return grant.admin;
  }
  return false;
}

std::string requirement_of(const Route& route) {
  std::string_view scope = "read";
  if (route.permission == Permission::ingest) scope = "ingest";
  if (route.permission == Permission::admin) scope = "admin";
  return concat({"this needs a token with the scope ", scope,
                 is_for_all_projects(route) ? ", for all projects" : ""});
}

std::optional<AccessToken> token_in(const Request& request, const TokenRegistry& tokens) {
  std::string_view credentials = request.header("authorization").value_or("");
  if (to_lower(consume_until(credentials, " ")) != "bearer" || trim(credentials).empty()) {
    return std::nullopt;
  }
  std::optional<AccessToken> token = tokens.find(trim(credentials));
  if (!token) {
    throw Error(Error::Code::unauthorised, "the token is not known here, or has been revoked");
  }
  return token;
}

}  // namespace

AccessToken authorise(const ServerContext& context, const Request& request, const Route& route) {
  refuse_write_from_another_origin(request);
  if (context.service.tokens().is_empty()) {
    require_local_caller(request);
    return {.grant = Grant::of_scopes("admin")};
  }
  if (route.permission == Permission::none) return {};

  const std::optional<AccessToken> token = token_in(request, context.service.tokens());
  AccessToken anyone{.grant = {.read = context.is_public}};
  // A caller with a token may do all that a caller without one may.
  const bool asks_for_own_token = token && route.permission == Permission::any_token;
  if (satisfies(anyone.grant, route) && !asks_for_own_token) return anyone;
  if (!token) {
    throw Error(
        Error::Code::unauthorised,
        requirement_of(route) + "; send it as 'Authorization: Bearer', or set FAULTLINE_TOKEN");
  }
  if (!satisfies(token->grant, route)) forbid(requirement_of(route));
  return *token;
}

void require_own_project(const Call& call, const Route& route) {
  const std::string& own = call.caller.grant.project;
  if (own.empty()) return;
  const Store::Snapshot snapshot = call.read();
  const auto require = [&](const std::string& project, std::string_view what, std::string_view id) {
    if (project != own) {
      throw Error(Error::Code::not_found, concat({"there is no ", what, " ", id}));
    }
  };
  for (const std::string_view name : split(route.isolation.run_parameters, " ")) {
    for (const RowId run : call.query.positives(name)) {
      require(load_heading(*snapshot, run).fields.project, "run", std::to_string(run));
    }
  }
  switch (route.isolation.check) {
    case Isolation::Check::run_in_path:
      require(load_heading(*snapshot, call.row_id("run")).fields.project, "run", call.id);
      break;
    case Isolation::Check::cluster_in_path:
      load_cluster_in(*snapshot, own, call.cluster_id());
      break;
    case Isolation::Check::decision_in_path:
      require(load_decision(*snapshot, call.row_id("decision")).project, "decision", call.id);
      break;
    case Isolation::Check::quarantine_in_path:
      require(load_quarantine(*snapshot, call.row_id("quarantine")).project, "quarantine", call.id);
      break;
    case Isolation::Check::no_id_in_path:
    case Isolation::Check::refuse:
      // A row that has an id in its path and does not say of what must not let anyone through.
      if (!call.id.empty()) forbid("this needs a token for all projects");
      break;
  }
}

}  // namespace faultline::http
