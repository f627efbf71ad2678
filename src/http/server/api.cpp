#include "http/server/api.h"

#include "http/server/access.h"

namespace faultline::http {
namespace {

/// What stands for `{}`, if the path fits the pattern.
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

/// `identify(route)` gives the caller, or throws.
template <typename Identify>
std::variant<Admission, Response> admit_as(const Site& site, const Request& request,
                                           Identify identify) try {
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
    if (route.screen != nullptr) route.screen(site, request, query, caller.grant);
    return Admission{route, query, std::string(*id), caller};
  }
  return no_such_route(path, methods);
} catch (const std::exception& error) {
  return problem(error);
}

}  // namespace

std::variant<Admission, Response> admit(const Site& site, const Request& request) {
  return admit_as(site, request,
                  [&](const Route& route) { return authorise(site, request, route); });
}

Response answer(Site& site, const Request& request, const Admission& admission,
                Deadline deadline) try {
  const Call call{site,         site.service,     request, admission.query,
                  admission.id, admission.caller, deadline};
  require_own_project(call, admission.route);
  return admission.route.answer(call);
} catch (const std::exception& error) {
  return problem(error);
}

Response handle(Service& service, const Request& request) {
  Site site{service};
  auto verdict = admit_as(site, request, [](const Route& /*route*/) {
    return AccessToken{.grant = Grant::of_scopes("admin")};
  });
  const auto* const admission = std::get_if<Admission>(&verdict);
  return admission != nullptr ? answer(site, request, *admission)
                              : std::get<Response>(std::move(verdict));
}

}  // namespace faultline::http
