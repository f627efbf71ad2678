#include <algorithm>
#include <array>

#include "faultline/error.h"
#include "http/routes/trend_json.h"
#include "store/history/test_history.h"
#include "store/history/trends.h"
#include "trend/wording.h"

namespace faultline::http {
namespace {

object tested_commit_json(const TestedCommit& commit) {
  return {{"commit", commit.sha}, {"run", commit.run}, {"at", format_time(commit.at)}};
}

object trend_side_json(const TrendChange::Side& side, TrendChange::Kind kind) {
  return {{"commits", side.commits},
          {"median_ms", kind == TrendChange::Kind::duration ? value(side.level) : value()},
          {"at_most", side.is_bound},
          {"flaked", kind == TrendChange::Kind::flakes ? value(side.level) : value()},
          {"inferred", side.inferred}};
}

object trend_change_json(const StoredTrendChange& stored) {
  const TrendChange& change = stored.change;
  return {{"kind", name_of(change.kind)},
          {"test", or_null(stored.test)},
          {"job", or_null(stored.job_key)},
          {"platform", or_null(stored.platform)},
          {"rose", change.is_rise},
          {"gradual", change.is_gradual},
          {"undone", change.is_undone},
          {"before", trend_side_json(change.before, change.kind)},
          {"after", trend_side_json(change.after, change.kind)},
          {"job_percent", or_null(change.job_percent)},
          {"last_before", tested_commit_json(stored.last_before)},
          {"first_after", tested_commit_json(stored.first_after)},
          {"commits_in_range", stored.commits_in_range},
          {"sentence", describe_evidence_of(change)}};
}

object slow_test_json(const SlowTest& test) {
  return {{"name", test.name},
          {"job", or_null(test.job_key)},
          {"platform", or_null(test.platform)},
          {"median_ms", test.median_ms},
          {"commits", test.commits}};
}

TrendJobs trend_jobs_of(const Call& call, std::string project) {
  return {std::move(project), call.service.policy().key_of_job(call.query.text("job")),
          call.query.text("platform")};
}

TrendFilter trend_filter_of(const Call& call, std::span<const StoredTest> tests) {
  TrendFilter filter{
      .jobs = trend_jobs_of(call, tests.empty() ? call.project() : tests.front().project),
      .tests = std::vector<RowId>(tests.size())};
  std::ranges::transform(tests, filter.tests.begin(), &StoredTest::id);
  return filter;
}

std::optional<TrendChange::Kind> trend_kind_in(const Query& query) {
  const std::string name = query.text("kind");
  const std::optional<TrendChange::Kind> kind = trend_kind_named(to_lower(name));
  if (!kind && !name.empty()) {
    throw Error(Error::Code::invalid,
                concat({"'kind' must be duration, flakes or job, not '", name, "'"}));
  }
  return kind;
}

Response trend_list(Connection& database, const TrendJobs& jobs, object page) {
  const TrendCoverage coverage = load_trend_coverage(database, jobs);
  page["analysed_at"] = or_null(coverage.at);
  page["commits"] = coverage.commits;
  return ok(document(page));
}

Response get_trend_changes(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  std::vector<StoredTest> tests;
  if (const std::string name = call.query.text("name"); !name.empty()) {
    tests = select_test_or_family(*snapshot, call.query.text("project"), name).tests;
  }
  TrendFilter filter = trend_filter_of(call, tests);
  filter.kind = trend_kind_in(call.query);
  filter.is_worse = call.query.flag("worse");
  const PageRequest request = call.query.page();
  const Page<StoredTrendChange> changes =
      page_by_position(list_trend_changes(*snapshot, filter, items_needed(request)), request);
  return trend_list(*snapshot, filter.jobs, page_json(changes, trend_change_json));
}

Response get_slowest(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const TrendJobs jobs = trend_jobs_of(call, call.project());
  const PageRequest request = call.query.page();
  const Page<SlowTest> tests =
      page_by_position(list_slowest_tests(*snapshot, jobs, items_needed(request)), request);
  return trend_list(*snapshot, jobs, page_json(tests, slow_test_json));
}

Response get_durations(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredTest test =
      resolve_test(*snapshot, call.query.text("project"), call.query.required("name"));
  array items;
  if (const auto job = find_exact_job(*snapshot, trend_jobs_of(call, test.project))) {
    const JobTimeline timeline(*snapshot, *job, call.service.policy());
    const std::vector<Duration> durations = timeline.durations_of(test.id);
    items.reserve(durations.size());
    for (std::size_t index = 0; index < durations.size(); ++index) {
      items.emplace_back(merged(tested_commit_json(timeline.commits()[index].tested),
                                {{"duration_ms", or_null(durations[index])}}));
    }
  }
  return ok(document({{"items", std::move(items)}}));
}

}  // namespace

array changes_json(Connection& database, const Call& call, std::span<const StoredTest> tests) {
  return list_of(list_trend_changes(database, trend_filter_of(call, tests), PageRequest{}.limit),
                 trend_change_json);
}

std::span<const Route> trend_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/tests/changes", Permission::read, by_project,
       "project job platform name kind worse limit cursor", get_trend_changes},
      {"GET", "/api/v1/tests/slowest", Permission::read, by_project,
       "project job platform limit cursor", get_slowest},
      {"GET", "/api/v1/tests/durations", Permission::read, by_project, "project name job platform",
       get_durations},
  });
  return routes;
}

}  // namespace faultline::http
