#include "http/api.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"
#include "http/route.h"

namespace faultline::http {
namespace {

Response get_health(const Call& /*call*/) { return ok("{\"status\":\"ok\"}\n"); }

const std::vector<Route>& all_routes() {
  static const std::vector<Route> routes = [] {
    std::vector<Route> all{{"GET", "/healthz", "", get_health}};
    for (const auto some :
         {run_routes(), log_routes(), cluster_routes(), decision_routes(), recluster_routes(),
          test_routes(), check_routes(), quarantine_routes(), file_routes()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return routes;
}

/// What stands for `{}`, if the path fits the pattern.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  if (!contains(pattern, "{}")) {
    return pattern == path ? std::optional(std::string_view()) : std::nullopt;
  }
  const bool fits =
      consume(path, before(pattern, "{}")) && consume_suffix(path, after(pattern, "{}"));
  return fits && !path.empty() && !contains(path, "/") ? std::optional(path) : std::nullopt;
}

unsigned status_for(Error::Code code) {
  switch (code) {
    case Error::Code::invalid:
      return 400;
    case Error::Code::not_found:
      return 404;
    case Error::Code::conflict:
      return 409;
    case Error::Code::too_large:
      return 413;
    case Error::Code::not_text:
      return 415;
    case Error::Code::internal:
      break;
  }
  return 500;
}

/// Finds the route and calls `proceed(route, query, id)`, unless the request earns a refusal.
template <typename Proceed>
std::optional<Response> route(const Request& request, Proceed proceed) try {
  const Query query(request.target);
  std::string_view path = query.path();
  if (path.size() > 1) consume_suffix(path, "/");
  std::string methods;
  for (const Route& candidate : all_routes()) {
    const auto id = match_path(candidate.path, path);
    if (!id) continue;
    extend(methods, ", ", candidate.method);
    if (candidate.method != (request.method == "HEAD" ? "GET" : request.method)) continue;
    if (candidate.parameters != any_parameters) query.allow_only(candidate.parameters);
    return proceed(candidate, query, *id);
  }
  if (methods.empty()) {
    return problem(
        404, concat({"there is no route ", path,
                     "; the API is under /api/v1: runs, clusters, tests, check, quarantines"}));
  }
  Response refusal = problem(405, concat({path, " takes ", methods}));
  refusal.headers.emplace_back("Allow", methods);
  return refusal;
} catch (const Error& error) {
  if (error.code() == Error::Code::internal) spdlog::error("{}", error.what());
  return problem(status_for(error.code()), error.what());
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return problem(500, error.what());
}

}  // namespace

RowId Call::row_id(std::string_view of_what) const {
  const auto number = to_number<RowId>(id);
  if (!number) throw Error(Error::Code::not_found, concat({"there is no ", of_what, " ", id}));
  return *number;
}

std::uint64_t Call::cluster_id() const {
  const auto number = parse_id(id);
  if (!number) throw Error(Error::Code::not_found, concat({"there is no cluster ", id}));
  return *number;
}

std::string Call::project() const {
  RunFields fields;
  fields.set("project", query.text("project"));
  return fields.project;
}

Stamp Call::stamp() const {
  const std::string author = query.text("by");
  return {author.empty() ? "anonymous" : author, now()};
}

Response handle(Service& service, const Request& request) {
  return route(request,
               [&](const Route& found, const Query& query, std::string_view id) {
                 return found.answer({service, request, query, id});
               })
      .value_or(Response{});
}

std::optional<Response> refuse_early(const Request& request) {
  return route(request, [&](const Route& found, const Query& query, std::string_view /*id*/) {
    if (found.method == "POST" && found.path == "/api/v1/runs") fields_of_upload(request, query);
    return std::nullopt;
  });
}

}  // namespace faultline::http
