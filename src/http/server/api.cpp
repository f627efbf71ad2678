#include "http/server/api.h"

#include "http/server/access.h"

namespace faultline::http {
namespace {

/// The part of `path` that stands for `{}`; absent if the path does not fit the pattern.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  if (!contains(pattern, "{}")) {
    return pattern == path ? std::optional(std::string_view()) : std::nullopt;
  }
  const bool fits =
      consume(path, before(pattern, "{}")) && consume_suffix(path, after(pattern, "{}"));
  return fits && !path.empty() && !contains(path, "/") ? std::optional(path) : std::nullopt;
}

Response no_such_route(std::string_view path, const std::string& methods) {
  if (methods.empty()) {
    return problem(404, concat({"there is no route ", path, "; /openapi.yaml lists them"}));
  }
  Response refusal = problem(405, concat({path, " takes ", methods}));
  refusal.headers.emplace_back("Allow", methods);
  return refusal;
}

/// `identify(route)` returns the caller's token, or throws Error to refuse the request.
template <typename Identify>
std::variant<AdmittedRequest, Response> admit_as(const ServerContext& context,
                                                 const Request& request, Identify identify) try {
  Query query(request.target);
  std::string_view path = query.path();
  if (path.size() > 1) consume_suffix(path, "/");
  std::string methods;
  for (const Route& route : all_routes()) {
    const auto id = match_path(route.path, path);
    if (!id) continue;
    extend(methods, ", ", route.method);
    if (route.method != (request.method == "HEAD" ? "GET" : request.method)) continue;

    const AccessToken caller = identify(route);
    if (route.parameters != any_parameters) query.allow_only(route.parameters);
    if (!caller.grant.project.empty()) query.confine_to(caller.grant.project);
    if (route.check_header != nullptr) route.check_header(context, request, query, caller.grant);
    return AdmittedRequest{route, query, std::string(*id), caller};
  }
  return no_such_route(path, methods);
} catch (const std::exception& error) {
  return problem(error);
}

}  // namespace

std::variant<AdmittedRequest, Response> admit(const ServerContext& context,
                                              const Request& request) {
  return admit_as(context, request,
                  [&](const Route& route) { return authorise(context, request, route); });
}

Response answer(ServerContext& context, const Request& request, const AdmittedRequest& admitted,
                Deadline deadline) try {
  const Call call{context,     context.service, request, admitted.query,
                  admitted.id, admitted.caller, deadline};
  require_own_project(call, admitted.route);
  return admitted.route.handler(call);
} catch (const std::exception& error) {
  return problem(error);
}

Response handle(Service& service, const Request& request) {
  ServerContext context{service};
  auto outcome = admit_as(context, request, [](const Route& /*route*/) {
    return AccessToken{.grant = Grant::of_scopes("admin")};
  });
  const auto* const admitted = std::get_if<AdmittedRequest>(&outcome);
  return admitted != nullptr ? answer(context, request, *admitted)
                             : std::get<Response>(std::move(outcome));
}

}  // namespace faultline::http
