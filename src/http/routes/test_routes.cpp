#include <algorithm>
#include <array>
#include <map>

#include "faultline/error.h"
#include "http/routes/trend_json.h"
#include "http/server/json_values.h"
#include "http/server/long_lists.h"
#include "http/server/route.h"
#include "model/test_names.h"
#include "service/history/suggestions.h"
#include "service/history/test_summary.h"
#include "service/owners/owner_finder.h"
#include "store/history/test_history.h"
#include "store/history/trunk.h"

namespace faultline::http {
namespace {

constexpr std::size_t results_summarised = 1000;

object test_json(const StoredTest& test) {
  return {{"id", test.id},
          {"project", test.project},
          {"name", test.name},
          {"family", test_family(test.name)}};
}

object history_json(const HistoryItem& item) {
  const std::span failures(item.failures);
  object json{
      {"run", item.run.id},
      {"outcome", name_of(item.status)},
      {"inferred", item.is_inferred},
      {"at", format_time(item.run.at)},
      {"flake", item.is_flake},
      {"duration_ms", or_null(item.duration)},
      {"failure", failures.empty() ? value() : value(failure_json(failures.front()))},
      {"other_failures", list_of(failures.subspan(failures.empty() ? 0 : 1), failure_json)}};
  return merged(std::move(json), fields_json(item.run));
}

object figures_json(const TestFigures& figures) {
  const auto rate = [&](std::uint64_t count) {
    return figures.results() == 0
               ? value()
               : value(static_cast<double>(count) / static_cast<double>(figures.results()));
  };
  return {{"results", figures.results()},
          {"passed", figures.passed},
          {"inferred_passes", figures.inferred_passes},
          {"failed", figures.failed},
          {"flakes", figures.flakes},
          {"skipped", figures.skipped},
          {"undetermined", figures.undetermined},
          {"failure_rate", rate(figures.failed)},
          {"flake_rate", rate(figures.flakes)},
          {"median_ms", or_null(figures.median)},
          {"slowest_ms", or_null(figures.slowest)},
          {"first_failed", or_null(figures.first_failed)},
          {"last_failed", or_null(figures.last_failed)}};
}

HistoryFilter::Origin origin_in(const Query& query) {
  using enum HistoryFilter::Origin;
  static const std::map<std::string, HistoryFilter::Origin> origins{
      {"", any}, {"trunk", trunk}, {"branches", branches}, {"pulls", pull_requests}};
  const std::string name = query.text("origin");
  const auto found = origins.find(to_lower(name));
  if (found == origins.end()) {
    throw Error(Error::Code::invalid,
                concat({"'origin' must be trunk, branches or pulls, not '", name, "'"}));
  }
  return found->second;
}

HistoryFilter history_filter_of(const Call& call) {
  HistoryFilter filter{.runs = call.query.run_filter(),
                       .origin = origin_in(call.query),
                       .trunk = trunk_list(call.service.policy()),
                       .infers_passes = true};
  filter.job.swap(filter.runs.job);
  return filter;
}

Response get_tests(const Call& call) {
  return ok(document(page_json(search_tests(*call.read(), call.query.text("project"),
                                            call.query.text("q"), call.query.page()),
                               test_json)));
}

Response get_history(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredTest test =
      resolve_test(*snapshot, call.query.text("project"), call.query.required("name"));
  const TestHistory history =
      load_test_history(*snapshot, {&test, 1}, history_filter_of(call), call.query.page());
  return ok(document(merged(test_json(test), page_json(history.results, history_json))));
}

Response get_summary(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const auto select = call.query.flag("variants") ? select_family : select_test_or_family;
  const auto [name, tests] =
      select(*snapshot, call.query.text("project"), call.query.required("name"));
  const TestSummary summary =
      summarise_test(*snapshot, tests, history_filter_of(call),
                     call.query.page(results_summarised).limit, call.service.policy());
  object json = merged(test_json({tests.front().id, tests.front().project, name}),
                       figures_json(summary.overall));
  json["oldest"] = or_null(summary.oldest);
  json["has_older"] = summary.has_older_results;
  json["trunk"] = figures_json(summary.trunk);
  json["jobs"] = list_of(summary.jobs, [](const TestFigures& job) {
    return merged({{"job", or_null(job.job)}, {"platform", or_null(job.platform)}},
                  figures_json(job));
  });
  json["clusters"] = list_of(summary.clusters, cluster_json);
  json["ownership"] = ownership_json(OwnerFinder(*snapshot, call.service.owners())
                                         .of_test(tests.front().project, tests.front().name));
  json["changes"] = changes_json(*snapshot, call, tests);
  return ok(document(json));
}

Response get_family(const Call& call) {
  constexpr std::size_t default_runs = 500;
  const Store::Snapshot snapshot = call.read();
  TestSelection family =
      select_family(*snapshot, call.query.text("project"), call.query.required("name"));
  TestHistory history = load_test_history(*snapshot, family.tests, history_filter_of(call),
                                          call.query.page(default_runs));
  std::ranges::stable_sort(family.tests, std::greater{},
                           [&](const StoredTest& test) { return history.named[test.id].failed; });
  const auto variant_json = [&](const StoredTest& test) {
    const TestHistory::Counts& counts = history.named[test.id];
    return object{{"name", test.name}, {"passed", counts.passed}, {"failed", counts.failed}};
  };
  // A request with a limit expects a small answer, and one with none expects every variant.
  constexpr std::size_t default_variants = 1000;
  Pager pager(
      call.query.page(call.query.positive("limit") ? default_variants : whole_list, "variant_"));
  const auto variants = pager.page_of(family.tests);
  return ok(document(merged({{"name", family.name},
                             {"variants", list_of(variants, variant_json)},
                             {"variant_count", family.tests.size()},
                             {"variant_next", or_null(pager.next())}},
                            page_json(history.results, history_json))));
}

Response get_flaky(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const std::string project = call.project();
  const OwnerFilter filter(call.query.text("owner"));
  OwnerFinder owners(*snapshot, call.service.owners());
  std::vector<FlakyTest> flaky = list_flaky_tests(*snapshot, project, call.service.policy());
  std::erase_if(flaky, [&](const FlakyTest& test) {
    return !filter.selects_all() && !filter.selects(owners.of_test(project, test.latest.test));
  });
  const Page<FlakyTest> tests = page_by_position(std::move(flaky), call.query.page());
  auto notes = load_cluster_notes(*snapshot);
  return ok(document(page_json(tests, [&](const FlakyTest& test) {
    const std::string& given_title = notes[test.latest.cluster].title;
    return object{{"name", test.latest.test},
                  {"flakes", test.flakes},
                  {"ownership", ownership_json(owners.of_test(project, test.latest.test))},
                  {"last_at", format_time(test.latest.at)},
                  {"run", test.latest.run},
                  {"cluster", id_or_null(test.latest.cluster)},
                  {"title", given_title.empty() ? test.latest.title : given_title}};
  })));
}

Response get_ranking(const Call& call) {
  const PageRequest request = call.query.page();
  const Page<RankedTest> tests =
      page_by_position(rank_tests(*call.read(), call.run_filter(), items_needed(request)), request);
  return ok(document(page_json(tests, [](const RankedTest& ranked) {
    return merged(test_json(ranked.test),
                  {{"runs_broken", ranked.runs_broken}, {"flakes", ranked.flakes}});
  })));
}

}  // namespace

std::span<const Route> test_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/tests", Permission::read, by_project, "project q limit cursor", get_tests},
      {"GET", "/api/v1/tests/history", Permission::read, by_project,
       "project name job branch platform origin since until limit cursor", get_history},
      {"GET", "/api/v1/tests/summary", Permission::read, by_project,
       "project name variants job branch platform origin since until limit", get_summary},
      {"GET", "/api/v1/tests/family", Permission::read, by_project,
       "project name job branch platform origin since until limit cursor variant_limit variant_cursor",
       get_family},
      {"GET", "/api/v1/tests/flaky", Permission::read, by_project, "project owner limit cursor",
       get_flaky},
      {"GET", "/api/v1/tests/ranking", Permission::read, by_project, list_filters, get_ranking},
  });
  return routes;
}

}  // namespace faultline::http
