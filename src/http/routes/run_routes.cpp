#include <array>

#include "cluster/problems.h"
#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "report/triage_json.h"
#include "service/history/stored_problems.h"
#include "service/history/verdicts.h"
#include "store/runs/facets.h"
#include "store/runs/failures.h"

namespace faultline::http {
namespace {

constexpr std::size_t failures_per_page = 1000;
constexpr std::size_t clusters_per_run = 100;

object run_json(const StoredRun& run) {
  object json = merged({{"id", run.heading.id}}, fields_json(run.heading));
  json = merged(std::move(json), log_json(run.report, run.cause ? &*run.cause : nullptr));
  json["failure_count"] = run.failure_count;
  return json;
}

/// With its problems and clusters, and a page of its failures and their verdicts.
object whole_run_json(ResultCache& cache, RowId id, const PageRequest& request) {
  Connection& database = cache.database();
  const StoredRun run = load_run(database, id);
  const Page<Failure> page = load_failures(database, id, request);
  std::vector<NumberedFailure> judged;
  judged.reserve(page.items.size() + 1);
  const std::size_t first = request.after ? request.after->minor : 0;
  for (const Failure& failure : page.items) judged.push_back({first + judged.size(), &failure});
  if (run.cause) judged.push_back({*run.report.cause, &*run.cause});
  const std::vector<Judgement> judgements = judge_failures(cache, run.heading, judged);
  const std::vector<Problem> problems = load_problems(database, {&id, 1});
  const ProblemIds ids(problems);
  const auto judged_json = [&](const NumberedFailure& item) {
    object json = failure_json(*item.failure);
    json["problem"] = id_or_null(ids.of(item.failure->cluster));
    return merged(std::move(json), judgement_json(judgements[&item - judged.data()]));
  };

  const auto notes = load_cluster_notes(database);
  object json = run_json(run);
  if (run.cause) json["cause"] = judged_json(judged.back());
  json["problems"] =
      list_of(std::span(problems).first(std::min(problems.size(), clusters_per_run)), problem_json);
  json["clusters"] =
      list_of(load_run_clusters(database, id, clusters_per_run), [&](Cluster cluster) {
        if (const auto found = notes.find(cluster.id);
            found != notes.end() && !found->second.title.empty()) {
          cluster.title = found->second.title;
        }
        return cluster_json(cluster);
      });
  json["failures"] = list_of(std::span(judged).first(page.items.size()), judged_json);
  json["next"] = or_null(page.next);
  return json;
}

RunFields fields_of_upload(const Request& request, const Query& query, const Grant& grant) {
  // These are recognised by their first bytes, as they are in a file.
  if (!is_any_of(to_lower(request.content_encoding),
                 {"", "identity", "gzip", "x-gzip", "zstd", "xz", "bzip2"})) {
    throw Error(Error::Code::not_text, "Content-Encoding must be gzip, zstd, xz or bzip2");
  }
  RunFields fields;
  for (const auto& [name, value] : query.parameters()) fields.set(name, value);
  if (!grant.pull_requests_only) return fields;
  if (!fields.pr) {
    throw Error(Error::Code::forbidden, "this token is for pull requests, so 'pr' is needed");
  }
  fields.is_untrusted = true;
  // They would place the commit in trunk's order, should it be merged as it is.
  fields.started_at = fields.commit_time = std::nullopt;
  return fields;
}

void screen_upload(const Site& /*site*/, const Request& request, const Query& query,
                   const Grant& grant) {
  fields_of_upload(request, query, grant);
}

Response post_run(const Call& call) {
  const RunFields fields = fields_of_upload(call.request, call.query, call.caller.grant);
  if (call.request.body < 0) {
    throw Error(Error::Code::invalid,
                "the body is empty; send the log itself, as curl --data-binary @FILE does");
  }
  if (call.caller.grant.pull_requests_only &&
      has_branch_run(*call.read(), fields.project, fields.commit)) {
    throw Error(Error::Code::forbidden,
                "this token is for pull requests, and that commit has runs on a branch");
  }
  const Service::Upload upload = call.service.ingest(call.request.body, fields);
  std::vector<RowId> ids;
  std::ranges::transform(upload.runs, std::back_inserter(ids), &Receipt::run);
  call.service.update_evidence(ids);
  const Store::Snapshot snapshot = call.service.store().read();  // it is stored, so no deadline
  ResultCache cache(*snapshot, call.service.policy());
  const array runs = list_of(upload.runs, [&](const Receipt& receipt) {
    return whole_run_json(cache, receipt.run, {.limit = failures_per_page});
  });
  Response response = ok(document(upload.is_list ? object{{"items", runs}, {"next", nullptr}}
                                                 : runs.front().as_object()));
  if (std::ranges::any_of(upload.runs, &Receipt::is_new)) response.status = 201;
  if (!upload.is_list) {
    response.headers.emplace_back("Location", "runs/" + std::to_string(upload.runs.front().run));
  }
  return response;
}

Response get_runs(const Call& call) {
  return ok(
      document(page_json(list_runs(*call.read(), call.run_filter(), call.query.page()), run_json)));
}

Response get_run(const Call& call) {
  const RowId run = call.row_id("run");
  call.service.update_evidence({&run, 1});
  const Store::Snapshot snapshot = call.read();
  ResultCache cache(*snapshot, call.service.policy());
  return ok(document(whole_run_json(cache, run, call.query.page(failures_per_page))));
}

Response delete_run(const Call& call) {
  const RowId run = call.row_id("run");
  call.service.erase(run);
  return ok(document({{"id", run}, {"deleted", true}}));
}

Response get_explanation(const Call& call) {
  return ok(to_json(call.service.explain(call.row_id("run"), call.query.text("test"))));
}

Response get_projects(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  std::vector<Project> projects = list_projects(*snapshot);
  if (const std::string only = call.query.text("project"); !only.empty()) {
    std::erase_if(projects, [&](const Project& project) { return project.name != only; });
  }
  const Page<Project> page = page_by_position(std::move(projects), call.query.page(whole_list));
  return ok(document(page_json(page, [&](const Project& project) {
    const Facets facets = load_facets(*snapshot, project.id);
    return object{{"name", project.name},
                  {"example", facets.is_example},
                  {"branches", list_of(facets.branches)},
                  {"jobs", list_of(facets.jobs)},
                  {"platforms", list_of(facets.platforms)}};
  })));
}

constexpr std::string_view run_fields =
    "project job commit branch pr base attempt platform outcome started_at commit_time url label file";

}  // namespace

std::span<const Route> run_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"POST", "/api/v1/runs", Need::ingest, run_fields, post_run, Route::Body::log, screen_upload},
      {"GET", "/api/v1/runs", Need::read, list_filters, get_runs},
      {"GET", "/api/v1/runs/{}", Need::read, "project limit cursor", get_run},
      {"DELETE", "/api/v1/runs/{}", Need::admin, "project", delete_run},
      {"GET", "/api/v1/runs/{}/explain", Need::read, "project test", get_explanation},
      {"GET", "/api/v1/projects", Need::read, "project limit cursor", get_projects},
  });
  return routes;
}

}  // namespace faultline::http
