#include "http/server/access.h"

#include "base/pattern.h"
#include "faultline/error.h"
#include "store/history/quarantines.h"

namespace faultline::http {
namespace {

[[noreturn]] void forbid(const std::string& why) { throw Error(Error::Code::forbidden, why); }

/// A page can make a browser send a request, though not read the answer.
void refuse_write_from_another_origin(const Request& request) {
  if (is_any_of(request.method, {"GET", "HEAD"})) return;
  const auto origin = request.header("origin");
  const auto site = request.header("sec-fetch-site");
  // The browser's own word comes first, since a proxy may have changed Host.
  const bool is_own = site ? is_any_of(*site, {"same-origin", "none"})
                           : !origin || after(*origin, "://") == request.header("host");
  if (!is_own) forbid("a page from another origin may not change anything here");
}

/// With no token, only being on this machine lets a caller in.
void require_local_caller(const Request& request) {
  // This is all that tells nginx's bare proxy_pass from a local client.
  bool is_forwarded = request.is_http_1_0 && request.header("connection") == "close";
  for (const std::string_view name : {"forwarded", "via", "x-forwarded-for", "x-forwarded-host",
                                      "x-forwarded-proto", "x-real-ip"}) {
    is_forwarded = is_forwarded || request.header(name);
  }
  if (is_forwarded) {
    forbid("a server with no token does not answer through a proxy; run `faultline token create`");
  }

  // Any other name may be a stranger's, pointed at this machine.
  static const Pattern loopback(R"((?i)^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$)");
  if (!loopback.matches(request.header("host").value_or("localhost"))) {
    forbid("a server with no token answers only as localhost; run `faultline token create`");
  }
}

bool satisfies(const Grant& grant, Need need) {
  switch (need) {
    case Need::nothing:
      return true;
    case Need::any_token:
    case Need::read_or_ingest:
      return grant.read || grant.ingest;
    case Need::read:
      return grant.read;
    case Need::ingest:
      return grant.ingest;
    case Need::admin:
      return grant.admin;
    case Need::read_all:
      return grant.read && grant.project.empty();
    case Need::admin_all:
      return grant.admin && grant.project.empty();
  }
  return false;
}

std::string wanted_for(Need need) {
  const bool is_for_all = need == Need::read_all || need == Need::admin_all;
  std::string_view scope = need == Need::ingest ? "ingest" : "read";
  if (need == Need::admin || need == Need::admin_all) scope = "admin";
  return concat(
      {"this needs a token with the scope ", scope, is_for_all ? ", for all projects" : ""});
}

std::optional<AccessToken> token_in(const Request& request, const Keyring& keyring) {
  std::string_view credentials = request.header("authorization").value_or("");
  if (to_lower(consume_until(credentials, " ")) != "bearer" || trim(credentials).empty()) {
    return std::nullopt;
  }
  std::optional<AccessToken> token = keyring.find(trim(credentials));
  if (!token) {
    throw Error(Error::Code::unauthorised, "the token is not known here, or has been revoked");
  }
  return token;
}

}  // namespace

AccessToken authorise(const Site& site, const Request& request, const Route& route) {
  refuse_write_from_another_origin(request);
  if (site.service.keyring().is_empty()) {
    require_local_caller(request);
    return {.grant = Grant::of_scopes("admin")};
  }
  if (route.need == Need::nothing) return {};

  const std::optional<AccessToken> token = token_in(request, site.service.keyring());
  AccessToken anyone{.grant = {.read = site.is_public}};
  // No token allows less than none does.
  const bool asks_for_own_token = token && route.need == Need::any_token;
  if (satisfies(anyone.grant, route.need) && !asks_for_own_token) return anyone;
  if (!token) {
    throw Error(
        Error::Code::unauthorised,
        wanted_for(route.need) + "; send it as 'Authorization: Bearer', or set FAULTLINE_TOKEN");
  }
  if (!satisfies(token->grant, route.need)) forbid(wanted_for(route.need));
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
  for (const std::string_view name : {"run", "old", "new"}) {
    for (const RowId run : call.query.positives(name)) {
      require(load_heading(*snapshot, run).fields.project, "run", std::to_string(run));
    }
  }
  if (call.id.empty()) return;
  const std::string_view collection = file_name_of(before(route.path, "/{}"));
  if (collection == "runs") {
    require(load_heading(*snapshot, call.row_id("run")).fields.project, "run", call.id);
  } else if (collection == "clusters") {
    require(load_cluster(*snapshot, call.cluster_id()).project, "cluster", call.id);
  } else if (collection == "decisions") {
    require(load_decision(*snapshot, call.row_id("decision")).project, "decision", call.id);
  } else if (collection == "quarantines") {
    require(load_quarantine(*snapshot, call.row_id("quarantine")).project, "quarantine", call.id);
  } else {
    forbid("this needs a token for all projects");
  }
}

}  // namespace faultline::http
