#include "http/api.h"

#include <spdlog/spdlog.h>

#include <array>

#include "faultline/error.h"
#include "http/json.h"
#include "http/query.h"
#include "store/log_text.h"

namespace faultline::http {
namespace {

constexpr std::size_t failures_per_page = 1000;
constexpr std::size_t clusters_per_run = 100;
constexpr std::size_t examples_per_page = 20;

struct Call {
  Service& service;
  const Request& request;
  const Query& query;
  /// What stood for `{}` in the route's path.
  std::string_view id;

  RowId run_id() const {
    const auto number = to_number<RowId>(id);
    if (!number) throw Error(Error::Code::not_found, concat({"there is no run ", id}));
    return *number;
  }
};

Response ok(std::string json) { return {.body = std::move(json)}; }

RunView view_of_run(Connection& database, RowId id, const PageRequest& page) {
  return {load_run(database, id), load_failures(database, id, page),
          load_run_clusters(database, id, clusters_per_run)};
}

RunFields fields_of_upload(const Request& request, const Query& query) {
  // These are recognised by their first bytes, as they are in a file.
  if (!is_any_of(to_lower(request.content_encoding),
                 {"", "identity", "gzip", "x-gzip", "zstd", "xz", "bzip2"})) {
    throw Error(Error::Code::not_text, "Content-Encoding must be gzip, zstd, xz or bzip2");
  }
  RunFields fields;
  for (const auto& [name, value] : query.parameters()) fields.set(name, value);
  return fields;
}

Response post_run(const Call& call) {
  const RunFields fields = fields_of_upload(call.request, call.query);
  if (call.request.body < 0) {
    throw Error(Error::Code::invalid,
                "the body is empty; send the log itself, as curl --data-binary @FILE does");
  }
  const Service::Upload upload = call.service.ingest(call.request.body, fields);
  const Store::Snapshot snapshot = call.service.store().read();
  Page<RunView> runs;
  for (const Receipt& receipt : upload.runs) {
    runs.items.push_back(view_of_run(*snapshot, receipt.run, {.limit = failures_per_page}));
}

  Response response = ok(upload.is_list ? to_json(runs) : to_json(runs.items.front()));
  if (std::ranges::any_of(upload.runs, &Receipt::is_new)) response.status = 201;
  if (!upload.is_list) {
    response.headers.emplace_back("Location", "runs/" + std::to_string(upload.runs.front().run));
}
  return response;
}

Response get_runs(const Call& call) {
  return ok(
      to_json(list_runs(*call.service.store().read(), call.query.run_filter(), call.query.page())));
}

Response get_run(const Call& call) {
  return ok(to_json(view_of_run(*call.service.store().read(), call.run_id(),
                                call.query.page(failures_per_page))));
}

Response get_log(const Call& call) {
  Store& store = call.service.store();
  const RowId run = load_run(*store.read(), call.run_id()).heading.id;
  const std::int64_t first = call.query.positive("from").value_or(1);
  const std::int64_t last = call.query.positive("to").value_or(INT64_MAX);
  if (last < first) throw Error(Error::Code::invalid, "'to' must not be less than 'from'");
  // A snapshot for each piece, so that a slow reader does not hold checkpoints back.
  return {.content_type = "text/plain; charset=utf-8",
          .stream = [&store, text = LogText(run, first, last)]() mutable {
            return std::string(text.read(*store.read()));
          }};
}

Response get_explanation(const Call& call) {
  return ok(to_json(call.service.explain(call.run_id(), call.query.text("test"))));
}

Response get_clusters(const Call& call) {
  return ok(to_json(
      list_clusters(*call.service.store().read(), call.query.run_filter(), call.query.page())));
}

Response get_cluster(const Call& call) {
  const std::optional<std::uint64_t> id = parse_id(call.id);
  if (!id) throw Error(Error::Code::not_found, concat({"there is no cluster ", call.id}));
  const Store::Snapshot snapshot = call.service.store().read();
  const StoredCluster found = load_cluster(*snapshot, *id);
  Response response = ok(to_json(ClusterView{
      found, load_daily_counts(*snapshot, found.row),
      load_cluster_failures(*snapshot, found.row, call.query.page(examples_per_page))}));
  if (found.cluster.id != *id) {
    response.status = 307;  // not for good, since a merge may be undone
    response.headers.emplace_back(
        "Location", make_target(format_id(found.cluster.id), call.query.parameters()));
  }
  return response;
}

Response get_tests(const Call& call) {
  return ok(to_json(search_tests(*call.service.store().read(), call.query.text("project"),
                                 call.query.text("q"), call.query.page())));
}

Response get_history(const Call& call) {
  const std::string name = call.query.text("name");
  if (name.empty()) throw Error(Error::Code::invalid, "'name' is missing: say which test");
  const Store::Snapshot snapshot = call.service.store().read();
  const StoredTest test = resolve_test(*snapshot, call.query.text("project"), name);
  return ok(to_json(test, test_history(*snapshot, test.id, call.query.page())));
}

Response post_recluster(const Call& call) {
  const std::string backend = call.query.text("backend");
  const ReclusterOptions options{backend_named(backend.empty() ? "auto" : backend),
                                 call.query.flag("dry_run")};
  return {.status = 202, .body = to_json(call.service.recluster_job().start(options))};
}

Response get_recluster(const Call& call) {
  return ok(to_json(call.service.recluster_job().status()));
}

Response get_health(const Call& /*call*/) { return ok("{\"status\":\"ok\"}\n"); }

struct Route {
  std::string_view method;
  std::string_view path;
  std::string_view parameters;
  Response (*answer)(const Call&);
};

constexpr std::string_view run_fields =
    "project job commit branch pr base attempt platform outcome started_at commit_time url label "
    "file";
constexpr std::string_view list_filters =
    "project job commit branch pr platform outcome label since until limit cursor";

constexpr auto routes = std::to_array<Route>({
    {"POST", "/api/v1/runs", run_fields, post_run},
    {"GET", "/api/v1/runs", list_filters, get_runs},
    {"GET", "/api/v1/runs/{}", "project limit cursor", get_run},
    {"GET", "/api/v1/runs/{}/log", "project from to", get_log},
    {"GET", "/api/v1/runs/{}/explain", "project test", get_explanation},
    {"GET", "/api/v1/clusters", list_filters, get_clusters},
    {"GET", "/api/v1/clusters/{}", "project limit cursor", get_cluster},
    {"GET", "/api/v1/tests", "project q limit cursor", get_tests},
    {"GET", "/api/v1/tests/history", "project name limit cursor", get_history},
    {"POST", "/api/v1/recluster", "project backend dry_run", post_recluster},
    {"GET", "/api/v1/recluster", "", get_recluster},
    {"GET", "/healthz", "", get_health},
});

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
  for (const Route& candidate : routes) {
    const auto id = match_path(candidate.path, path);
    if (!id) continue;
    extend(methods, ", ", candidate.method);
    if (candidate.method != (request.method == "HEAD" ? "GET" : request.method)) continue;
    query.allow_only(candidate.parameters);
    return proceed(candidate, query, *id);
  }
  if (methods.empty()) {
    return problem(404, concat({"there is no route ", path,
                                "; the API is under /api/v1: runs, clusters, tests, recluster"}));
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

Response handle(Service& service, const Request& request) {
  return route(request,
               [&](const Route& found, const Query& query, std::string_view id) {
                 return found.answer({service, request, query, id});
               })
      .value_or(Response{});
}

std::optional<Response> refuse_early(const Request& request) {
  return route(request, [&](const Route& found, const Query& query, std::string_view /*id*/) {
    if (found.answer == post_run) fields_of_upload(request, query);
    return std::nullopt;
  });
}

}  // namespace faultline::http
