#include <simdjson.h>

#include <array>

#include "base/pattern.h"
#include "faultline/error.h"
#include "http/routes/upload_body.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "report/triage_json.h"
#include "service/history/run_detail.h"
#include "service/ingest/upload_policy.h"
#include "service/owners/owner_finder.h"
#include "store/runs/facets.h"

namespace faultline::http {
namespace {

constexpr std::size_t failures_per_page = 1000;
/// Once the answer to an archive has listed this many failures, each further run lists only its
/// first.
constexpr std::size_t failures_per_upload = 10'000;

object run_json(const StoredRun& run) {
  object json = merged({{"id", run.heading.id}}, fields_json(run.heading));
  json = merged(std::move(json), log_json(run.report, run.cause ? &*run.cause : nullptr));
  json["failure_count"] = run.failure_count;
  return json;
}

object judged_failure_json(const RunDetail::JudgedFailure& judged) {
  object json = failure_json(judged.failure);
  json["problem"] = id_or_null(judged.problem);
  return merged(std::move(json), judgement_json(judged.judgement));
}

object run_detail_json(const RunDetail& detail) {
  object json = run_json(detail.run);
  if (detail.cause) json["cause"] = judged_failure_json(*detail.cause);
  json["alternatives"] = list_of(detail.alternatives, failure_json);
  json["problems"] = list_of(detail.problems, problem_json);
  json["clusters"] = list_of(detail.clusters, cluster_json);
  json["failures"] = list_of(detail.failures.items, judged_failure_json);
  json["next"] = or_null(detail.failures.next);
  return json;
}

RunFields fields_of_upload(const Request& request, const Query& query) {
  // The header is only checked, since a compressed body is recognised by its first bytes.
  if (!is_any_of(to_lower(request.content_encoding),
                 {"", "identity", "gzip", "x-gzip", "zstd", "xz", "bzip2"})) {
    throw Error(Error::Code::not_text, "Content-Encoding must be gzip, zstd, xz or bzip2");
  }
  RunFields fields;
  for (const auto& [name, value] : query.parameters()) fields.set(name, value);
  return fields;
}

void check_upload_header(const ServerContext& /*context*/, const Request& request,
                         const Query& query, const Grant& grant) {
  const RunFields fields = fields_of_upload(request, query);
  if (!may_have_fields_in_body(request)) fields_allowed_by(grant, fields);
}

/// The fields in the URL, and those in the body that the URL does not give.
RunFields fields_with_those_in_body(const Call& call, const Parameters& in_body) {
  RunFields fields = fields_of_upload(call.request, call.query);
  const std::string& own_project = call.caller.grant.project;
  for (const auto& [name, value] : in_body) {
    if (!simdjson::validate_utf8(name + value) || (name + value).find('\0') != npos) {
      throw Error(Error::Code::invalid, "a field in the body is not UTF-8 text");
    }
    if (name == "project" && !own_project.empty() && !is_any_of(value, {"", own_project})) {
      throw Error(Error::Code::forbidden,
                  "this token is only for the project '" + own_project + "'");
    }
    if (name == "label" || call.query.text(name).empty()) fields.set(name, value);
  }
  return fields;
}

Service::Upload store_upload(const Call& call) {
  const UploadBody body = read_upload_body(call);
  const RunFields fields = fields_with_those_in_body(call, body.fields);
  std::vector<Service::LogFile> files;
  files.reserve(body.logs.size());
  for (const auto& [file, name] : body.logs) {
    files.push_back({file.descriptor(), fields});
    RunFields& own = files.back().fields;
    if (own.file.empty() || body.logs.size() > 1) own.set("file", name);
    if (own.job.empty() && body.logs.size() > 1) own.set("job", name);  // as in an archive
  }
  return call.service.ingest(files, call.caller.grant, call.request.wait_for_turn);
}

object skipped_file_json(const SkippedFile& skipped) {
  return {{"file", skipped.file}, {"reason", skipped.reason}, {"may_be_log", skipped.may_be_log}};
}

/// Whether the request has the preference `return=minimal` of RFC 7240.
bool prefers_minimal_answer(const Request& request) {
  static const Pattern minimal(R"((?i)(?:^|,)\s*return\s*=\s*"?minimal"?\s*(?:$|[,;]))");
  const std::optional<std::string_view> preferences = request.header("prefer");
  return preferences && minimal.matches(*preferences);
}

array minimal_runs_json(Service& service, std::span<const Receipt> receipts) {
  return list_of(receipts, [&](const Receipt& receipt) {
    return run_json(service.load_uploaded_run(receipt.run));
  });
}

array judged_runs_json(Service& service, std::span<const Receipt> receipts) {
  // The upload is stored, so its answer must not fail on the deadline.
  const Store::Snapshot snapshot = service.read();
  ResultCache cache(*snapshot, service.policy());
  std::size_t failures_left = failures_per_upload;
  return list_of(receipts, [&](const Receipt& receipt) {
    const std::size_t limit = std::clamp<std::size_t>(failures_left, 1, failures_per_page);
    const RunDetail detail = load_run_detail(cache, receipt.run, {.limit = limit});
    failures_left -= std::min(failures_left, detail.failures.items.size());
    return run_detail_json(detail);
  });
}

Response post_run(const Call& call) {
  const Service::Upload upload = store_upload(call);
  std::vector<RowId> ids;
  std::ranges::transform(upload.runs, std::back_inserter(ids), &Receipt::run);
  call.service.update_evidence(ids);
  const bool is_minimal = prefers_minimal_answer(call.request);
  const array runs = is_minimal ? minimal_runs_json(call.service, upload.runs)
                                : judged_runs_json(call.service, upload.runs);
  object answer =
      upload.is_list ? object{{"items", runs}, {"next", nullptr}} : runs.front().as_object();
  if (!upload.skipped.empty()) answer["skipped"] = list_of(upload.skipped, skipped_file_json);
  Response response = ok(document(answer));
  if (std::ranges::any_of(upload.runs, &Receipt::is_new)) response.status = 201;
  if (is_minimal) response.headers.emplace_back("Preference-Applied", "return=minimal");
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
  const RunDetail detail = load_run_detail(cache, run, call.query.page(failures_per_page));
  return ok(document(run_detail_json(detail)));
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
  const auto notes = load_cluster_notes(*snapshot);
  return ok(document(page_json(page, [&](const Project& project) {
    const Facets facets = load_facets(*snapshot, project.id);
    return object{{"name", project.name},
                  {"example", facets.is_example},
                  {"has_toolchains", facets.has_toolchains},
                  {"branches", list_of(facets.branches)},
                  {"jobs", list_of(facets.jobs)},
                  {"platforms", list_of(facets.platforms)},
                  {"owners", list_of(list_owners(*snapshot, project.name, notes))}};
  })));
}

constexpr std::string_view run_fields =
    "project job commit branch pr base attempt platform outcome started_at commit_time url label file";

}  // namespace

std::span<const Route> run_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"POST", "/api/v1/runs", Permission::ingest, by_project, run_fields, post_run,
       Route::Body::log, check_upload_header},
      {"GET", "/api/v1/runs", Permission::read, by_project, list_filters, get_runs},
      {"GET", "/api/v1/runs/{}", Permission::read, by_run_in_path, "project limit cursor", get_run},
      long_running(
          {"DELETE", "/api/v1/runs/{}", Permission::admin, by_run_in_path, "project", delete_run}),
      {"GET", "/api/v1/runs/{}/explain", Permission::read, by_run_in_path, "project test",
       get_explanation},
      {"GET", "/api/v1/projects", Permission::read, by_project, "project limit cursor",
       get_projects},
  });
  return routes;
}

}  // namespace faultline::http
