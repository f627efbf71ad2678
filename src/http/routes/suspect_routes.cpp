#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "model/git_names.h"
#include "report/diff_json.h"
#include "service/history/stored_suspects.h"

namespace faultline::http {
namespace {

object suspect_json(const Suspect& suspect) {
  return {{"commit", suspect.commit},
          {"author", or_null(suspect.author)},
          {"subject", or_null(suspect.subject)},
          {"evidence", list_of(suspect.evidence)}};
}

Response get_suspects(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredCluster cluster = load_cluster(*snapshot, call.cluster_id());
  const SuspectReport report = find_suspects(*snapshot, cluster, call.service.policy(),
                                             {call.query.text("build"), call.query.text("binary")});
  const CommitRange range = report.range.value_or(CommitRange{});
  return ok(document({{"cluster", format_id(cluster.cluster.id)},
                      {"project", cluster.project},
                      {"last_good", or_null(range.base)},
                      {"first_bad", or_null(range.head)},
                      {"commit_count", report.commit_count},
                      {"suspects", list_of(report.suspects, suspect_json)},
                      {"why_none", or_null(report.why_none)},
                      {"compare_url", or_null(report.compare_link)},
                      {"bisect", or_null(report.bisection.command)},
                      {"why_no_bisect", or_null(report.bisection.obstacle)}}));
}

Response get_missing_diffs(const Call& call) {
  const auto range_json = [](const CommitRange& range) {
    return object{{"base", range.base}, {"head", range.head}, {"pr", range.is_pull_request}};
  };
  const std::vector<CommitRange> ranges =
      find_missing_ranges(*call.read(), call.row_id("run"), call.service.policy());
  return ok(document({{"ranges", list_of(ranges, range_json)}}));
}

Response post_diffs(const Call& call) {
  const CommitRange range{.head = clean_commit(call.query.required("head")),
                          .is_pull_request = call.query.flag("pr")};
  std::vector<CommitDiff> diffs = diffs_from_json(call.document());
  const std::size_t count = diffs.size();
  call.service.store_diffs(call.project(), range, std::move(diffs), call.caller.grant);
  return {.status = 201, .body = document({{"stored", count}})};
}

}  // namespace

std::span<const Route> suspect_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/clusters/{}/suspects", Permission::read, by_cluster_in_path,
       "project build binary", get_suspects},
      {"GET", "/api/v1/runs/{}/missing-diffs", Permission::read_or_ingest, by_run_in_path,
       "project", get_missing_diffs},
      {"POST", "/api/v1/diffs", Permission::ingest, by_project, "project head pr", post_diffs,
       Route::Body::document},
  });
  return routes;
}

}  // namespace faultline::http
