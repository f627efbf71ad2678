#include "service/history/suggestions.h"

#include <fmt/core.h>
#include <map>
#include <set>

#include "model/test_names.h"
#include "store/history/evidence.h"
#include "store/history/quarantines.h"
#include "store/history/test_history.h"

namespace faultline {
namespace {

struct Record {
  std::int64_t passes = 0;
  bool has_failed = false;
};

void add_results(Connection& database, const StoredTest& test, const Quarantine& quarantine,
                 Time since, Record& record) {
  for (PageRequest request;;) {
    const Page<HistoryItem> page = load_test_history(database, {&test, 1}, {}, request).results;
    for (const HistoryItem& item : page.items) {
      if (item.run.at < since) return;
      if (!quarantine.covers_run(item.run.fields)) continue;
      record.passes += item.status == TestStatus::passed && !item.run.fields.is_untrusted ? 1 : 0;
      record.has_failed = record.has_failed || item.status == TestStatus::failed;
    }
    if (!page.next || record.has_failed) return;
    request.after = page.next;
  }
}

}  // namespace

std::vector<FlakyTest> list_flaky_tests(Connection& database, const std::string& project,
                                        const Policy& policy) {
  std::map<std::string, FlakyTest> by_name;
  for (const RecentFlake& flake : recent_flakes(database, project, now() - policy.flake_window)) {
    FlakyTest& test = by_name[flake.test];
    test = {flake, test.flakes + 1};
  }
  std::vector<FlakyTest> tests;
  tests.reserve(by_name.size());
  for (auto& [name, test] : by_name) tests.push_back(std::move(test));
  std::ranges::stable_sort(tests, std::greater{}, &FlakyTest::flakes);
  return tests;
}

std::vector<Suggestion> suggest_quarantines(Connection& database, const std::string& project,
                                            const Policy& policy) {
  struct Flakes {
    std::int64_t count = 0;
    bool any_on_trunk = false;
    std::set<std::string> platforms;
    const RecentFlake* latest = nullptr;
  };
  const std::vector<Quarantine> active = list_quarantines(database, project, now());
  const std::vector<RecentFlake> recent =
      recent_flakes(database, project, now() - policy.flake_window);
  std::map<std::string, Flakes> by_test;
  for (const RecentFlake& flake : recent) {
    const RunFields run = load_heading(database, flake.run).fields;
    const std::string key = test_key(flake.test);
    const auto covers = [&](const Quarantine& quarantine) {
      return quarantine.covers_test(key) && quarantine.covers_run(run);
    };
    if (std::ranges::any_of(active, covers)) continue;
    Flakes& flakes = by_test[flake.test];
    ++flakes.count;
    flakes.any_on_trunk = flakes.any_on_trunk || policy.is_trunk(run);
    flakes.platforms.insert(run.platform);
    flakes.latest = &flake;
  }

  std::vector<Suggestion> suggestions;
  for (const auto& [test, flakes] : by_test) {
    if (flakes.count < policy.flakes_to_quarantine || !flakes.any_on_trunk) continue;
    const std::string platforms =
        flakes.platforms.contains("") ? "" : joined(flakes.platforms, ",");
    const std::string reason =
        fmt::format("flaked {} in {} days, on trunk too", counted(flakes.count, "time"),
                    policy.flake_window.count());
    suggestions.push_back({{.project = project,
                            .test = test,
                            .platforms = parse_platforms(platforms),
                            .reason = reason},
                           flakes.latest->title,
                           flakes.latest->cluster});
  }
  return suggestions;
}

std::vector<Suggestion> suggest_releases(Connection& database, const std::string& project,
                                         const Policy& policy) {
  std::vector<Suggestion> suggestions;
  for (Quarantine& quarantine : list_quarantines(database, project, now())) {
    Record record;
    // PyTorch's class may be only the start of a test's, so the method is what is searched for.
    const std::string_view part =
        quarantine.in_any_module ? test_leaf(quarantine.test) : quarantine.test;
    for (const StoredTest& test : search_tests(database, project, part, {.limit = npos}).items) {
      if (quarantine.covers_test(test_key(test.name))) {
        add_results(database, test, quarantine, now() - policy.release_window, record);
      }
    }
    if (record.has_failed || record.passes < policy.passes_to_release) continue;
    quarantine.reason = fmt::format("passed {} and never failed in {} days",
                                    counted(record.passes, "time"), policy.release_window.count());
    suggestions.push_back({std::move(quarantine)});
  }
  return suggestions;
}

std::vector<IssueDraft> draft_issues(const std::vector<Suggestion>& suggestions) {
  std::map<std::pair<std::uint64_t, std::string>, std::vector<Quarantine>> by_cause;
  for (const auto& [quarantine, cause, cluster] : suggestions) {
    by_cause[{cluster, cause}].push_back(quarantine);
  }
  std::vector<IssueDraft> drafts;
  for (const auto& [cause, tests] : by_cause) {
    std::ranges::move(draft_issues(tests, cause.second), std::back_inserter(drafts));
  }
  return drafts;
}

}  // namespace faultline
