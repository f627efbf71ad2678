#include <array>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "model/test_names.h"
#include "service/history/suggestions.h"
#include "service/history/test_summary.h"
#include "store/history/test_family.h"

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
  object json{{"run", item.run.id},
              {"outcome", name_of(item.status)},
              {"at", format_time(item.run.at)},
              {"flake", item.is_flake},
              {"duration_ms", or_null(item.duration)},
              {"failure", item.failure ? value(failure_json(*item.failure)) : value()}};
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
          {"failed", figures.failed},
          {"flakes", figures.flakes},
          {"skipped", figures.skipped},
          {"failure_rate", rate(figures.failed)},
          {"flake_rate", rate(figures.flakes)},
          {"median_ms", or_null(figures.median)},
          {"slowest_ms", or_null(figures.slowest)}};
}

StoredTest test_named_in(const Query& query, Connection& database) {
  return resolve_test(database, query.text("project"), query.required("name"));
}

Response get_tests(const Call& call) {
  return ok(document(page_json(search_tests(*call.read(), call.query.text("project"),
                                            call.query.text("q"), call.query.page()),
                               test_json)));
}

Response get_history(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredTest test = test_named_in(call.query, *snapshot);
  return ok(document(
      merged(test_json(test),
             page_json(test_history(*snapshot, test.id, call.query.page()), history_json))));
}

Response get_summary(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredTest test = test_named_in(call.query, *snapshot);
  const TestSummary summary =
      summarise_test(test_history(*snapshot, test.id, call.query.page(results_summarised)).items,
                     call.service.policy());
  object json = merged(test_json(test), figures_json(summary.overall));
  json["jobs"] = list_of(summary.jobs, [](const TestFigures& job) {
    return merged({{"job", or_null(job.job)}, {"platform", or_null(job.platform)}},
                  figures_json(job));
  });
  json["clusters"] = list_of(summary.clusters, cluster_json);
  return ok(document(json));
}

Response get_family(const Call& call) {
  constexpr std::size_t default_runs = 500;
  const FamilyHistory history =
      load_family_history(*call.read(), call.query.text("project"), call.query.required("name"),
                          call.query.page(default_runs));
  const auto variant_json = [](const FamilyHistory::Variant& variant) {
    return object{{"name", variant.name}, {"passed", variant.passed}, {"failed", variant.failed}};
  };
  return ok(document(
      merged({{"name", history.name}, {"variants", list_of(history.variants, variant_json)}},
             page_json(history.runs, history_json))));
}

Response get_flaky(const Call& call) {
  const Page<FlakyTest> tests = page_by_position(
      list_flaky_tests(*call.read(), call.project(), call.service.policy()), call.query.page());
  auto notes = load_cluster_notes(*call.read());
  return ok(document(page_json(tests, [&](const FlakyTest& test) {
    const std::string& given_title = notes[test.latest.cluster].title;
    return object{{"name", test.latest.test},
                  {"flakes", test.flakes},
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
      {"GET", "/api/v1/tests/history", Permission::read, by_project, "project name limit cursor",
       get_history},
      {"GET", "/api/v1/tests/summary", Permission::read, by_project, "project name limit",
       get_summary},
      {"GET", "/api/v1/tests/family", Permission::read, by_project, "project name limit cursor",
       get_family},
      {"GET", "/api/v1/tests/flaky", Permission::read, by_project, "project limit cursor",
       get_flaky},
      {"GET", "/api/v1/tests/ranking", Permission::read, by_project, list_filters, get_ranking},
  });
  return routes;
}

}  // namespace faultline::http
