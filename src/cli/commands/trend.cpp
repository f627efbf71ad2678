#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "trend/wording.h"

namespace faultline::cli {
namespace {

struct SlowOptions : ApiOptions {
  std::uint64_t limit = default_list_limit;
  Parameters filter;
};

struct ChangesOptions : SlowOptions {
  /// Empty for all tests.
  std::string test;
  bool worse = false;
};

Flags slow_flags(SlowOptions& options) {
  const auto filter = [&](std::string_view name) { return AsParameter{&options.filter, name}; };
  return project_flags(options) + limit_flag(options.limit) +
         Flags{{"--job", "NAME", "Only this job", filter("job")},
               {"--platform", "NAME", "Only this platform", filter("platform")}};
}

Flags changes_flags(ChangesOptions& options) {
  return slow_flags(options) +
         Flags{{"--kind", "duration|flakes|job", "Only this kind of change",
                AsParameter{&options.filter, "kind"}},
               {"--worse", "", "Only what got slower or flakier, and still is", &options.worse},
               {"TEST_NAME", "", "Its name, or the end of it if that is unique", &options.test}};
}

std::string get_trends(const SlowOptions& options, std::string_view path, Parameters parameters) {
  parameters.insert(parameters.end(), options.filter.begin(), options.filter.end());
  parameters.emplace_back("limit", std::to_string(options.limit));
  return call_api(options, "GET", path, std::move(parameters));
}

/// Says what a list rests on, or with `if_empty` why it has nothing.
template <typename Item>
std::string describe_coverage(const api::Trends<Item>& trends, std::string_view if_empty) {
  if (trends.analysed_at.empty()) {
    return "Nothing has been analysed in this project. Name another with --project, or store runs "
           "of trunk with their branch and commit, and then run `faultline recluster`.\n";
  }
  const std::string note = fmt::format("As of {}, from up to {} of each job on trunk.{}",
                                       trends.analysed_at, counted(trends.commits, "commit"),
                                       trends.page.has_more ? " Raise --limit to see more." : "");
  return concat({trends.page.items.empty() ? if_empty : "", styled(Style::faint, note), "\n"});
}

std::string describe_trend_changes(const api::Trends<api::TrendChange>& changes) {
  std::string text;
  for (const api::TrendChange& change : changes.page.items) {
    text += describe_trend_change(change) + '\n';
  }
  return text + describe_coverage(changes, "No change has strong enough evidence.\n");
}

std::string describe_slowest(const api::Trends<api::SlowTest>& tests) {
  constexpr std::size_t name_column = 11;
  std::string text = tests.page.items.empty() ? "" : styled(Style::faint, "   median  test") + '\n';
  for (const auto& [name, job, platform, median_ms] : tests.page.items) {
    const std::string row = concat({name, "  ", job, " ", platform});
    text += fmt::format("{:>9}  {}\n", format_milliseconds(median_ms), fit(trim(row), name_column));
  }
  return text + describe_coverage(tests,
                                  "The logs give no durations. Upload JUnit XML, or run "
                                  "pytest with -v --durations=0.\n");
}

void run_changes(const ChangesOptions& options) {
  const Parameters selection{{"name", options.test}, {"worse", options.worse ? "true" : ""}};
  print_answer(options, get_trends(options, "/tests/changes", selection), describe_trend_changes);
}

void run_slow(const SlowOptions& options) {
  print_answer(options, get_trends(options, "/tests/slowest", {}), describe_slowest);
}

}  // namespace

void add_trend_commands(CommandList& commands) {
  commands.add({"changes", "Show the trunk commits at which tests got slower, faster or flakier",
                "--db ci.db --worse"},
               changes_flags, run_changes);
  commands.add({"slow", "List the slowest tests on trunk", "--db ci.db --job unit"}, slow_flags,
               run_slow);
}

}  // namespace faultline::cli
