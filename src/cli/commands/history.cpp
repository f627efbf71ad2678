#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "faultline/error.h"
#include "faultline/report.h"

namespace faultline::cli {
namespace {

struct HistoryOptions : ApiOptions {
  /// Empty to rank all tests.
  std::string test;
  std::uint64_t limit = default_list_limit;
};

Flags history_flags(HistoryOptions& options) {
  return project_flags(options) + limit_flag(options.limit) +
         Flags{{"TEST_NAME", "", "Its name, or the end of it if that is unique", &options.test}};
}

std::string describe_result(const api::TestResult& result) {
  constexpr std::size_t commit_digits = 10;
  constexpr std::size_t outcome_column = 22;
  constexpr std::size_t facts_column = 31;
  Style style = result.outcome == "failed" ? Style::red : Style::green;
  if (result.outcome == "skipped") style = Style::faint;
  std::string facts = fmt::format("run {}", result.run);
  for (const std::string& fact :
       {result.commit.substr(0, commit_digits), result.branch, result.job, result.platform}) {
    if (!fact.empty()) extend(facts, "  ", fact);
  }
  if (result.is_flake) facts += "  (flake)";
  std::string text =
      fmt::format("{}  {}  {}\n", result.at, styled(style, fmt::format("{:<7}", result.outcome)),
                  fit(facts, facts_column));
  if (!result.failure_message.empty()) {
    text += indented_line(outcome_column, Message{result.failure_message}.title());
  }
  return text;
}

std::string describe_results(const api::Page<api::TestResult>& results) {
  std::string text;
  for (const api::TestResult& result : results.items) text += describe_result(result);
  if (results.has_more) {
    text += styled(Style::faint, "There are older results; raise --limit to see them.") + '\n';
  }
  return text;
}

std::string describe_statistics(const api::TestStatistics& statistics) {
  if (statistics.results == 0) return "always skipped";
  std::string text =
      fmt::format("failed {:.1f}% and flaked {:.1f}% of {}", 100 * statistics.failure_rate,
                  100 * statistics.flake_rate, counted(statistics.results, "result"));
  if (const auto& durations = statistics.durations) {
    text +=
        fmt::format("; median {} ms, slowest {} ms", durations->median_ms, durations->slowest_ms);
  }
  return text;
}

std::string describe_summary(const api::TestSummary& summary) {
  std::string text = fmt::format("{}\n{}\n", styled(Style::bold, fit(summary.name, 0)),
                                 describe_statistics(summary.statistics));
  // A single job's statistics would only repeat the totals.
  if (summary.jobs.size() > 1) {
    for (const auto& job : summary.jobs) {
      const std::string label = concat({job.name, " ", job.platform});
      text += indented_line(2, concat({trim(label), ": ", describe_statistics(job.statistics)}));
    }
  }
  for (const api::Cluster& cluster : summary.clusters) text += describe_cluster_row(cluster);
  return text + '\n';
}

/// A row of a table with two columns of counts and then a test's name.
std::string describe_test_row(std::uint64_t first, std::uint64_t second, std::string_view name) {
  constexpr std::size_t name_column = 17;
  return fmt::format("{:>7}  {:>6}  {}\n", with_commas(first), with_commas(second),
                     fit(name, name_column));
}

std::string describe_ranking(const api::Page<api::RankedTest>& ranking) {
  std::string text = styled(Style::faint, "  broke  flakes  test") + '\n';
  for (const api::RankedTest& test : ranking.items) {
    text += describe_test_row(test.runs_broken, test.flakes, test.name);
  }
  return text;
}

std::string describe_family(const api::TestFamily& family) {
  constexpr std::size_t max_variants = 10;
  const std::string heading =
      " failed  passed  in the runs below, of " + counted(family.variants.size(), "variant");
  std::string text = fmt::format("{}\n{}\n", styled(Style::bold, fit(family.name, 0)),
                                 styled(Style::faint, heading));
  for (const auto& variant : at_most(max_variants, family.variants)) {
    text += describe_test_row(variant.failed, variant.passed, variant.name);
  }
  return text + '\n' + describe_results(family.results);
}

void run_history(const HistoryOptions& options) {
  const auto get_page = [&](std::string_view path) {
    return call_api(options, "GET", path,
                    {{"name", options.test}, {"limit", std::to_string(options.limit)}});
  };
  if (options.test.empty()) {
    return print_answer(options, get_page("/tests/ranking"), describe_ranking);
  }
  try {
    if (!options.json) {
      print_answer(options, call_api(options, "GET", "/tests/summary", {{"name", options.test}}),
                   describe_summary);
    }
    print_answer(options, get_page("/tests/history"), describe_results);
  } catch (const Error& error) {
    if (error.code() != Error::Code::not_found) throw;
    // No test has this name, but it may be a parametrised test's name without its parameters.
    print_answer(options, get_page("/tests/family"), describe_family);
  }
}

}  // namespace

void add_history_command(CommandList& commands) {
  commands.add({"history", "Show a test's rates and results, or which tests broke most runs",
                "--db ci.db tests/test_cart.py::test_total"},
               history_flags, run_history);
}

}  // namespace faultline::cli
