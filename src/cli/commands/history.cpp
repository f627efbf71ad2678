#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "faultline/error.h"
#include "faultline/report.h"
#include "report/ownership_text.h"

namespace faultline::cli {
namespace {

struct HistoryOptions : ApiOptions {
  /// Empty to rank all tests.
  std::string test;
  std::uint64_t limit = default_list_limit;
  /// Which runs to count.
  Parameters filter;
};

Flags history_flags(HistoryOptions& options) {
  const auto filter = [&](std::string_view name) { return AsParameter{&options.filter, name}; };
  return project_flags(options) + limit_flag(options.limit) +
         Flags{{"--branch", "NAME", "Count only the runs of this branch", filter("branch")},
               {"--job", "NAME", "Count only the runs of this job", filter("job")},
               {"--platform", "NAME", "Count only the runs on this platform", filter("platform")},
               {"--since", "TIME", "Count only the runs since a date or time, such as 2025-01-31",
                filter("since")},
               {"TEST_NAME", "", "Its name, or the end of it if that is unique", &options.test}};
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
  if (result.is_inferred) facts += "  (inferred)";
  std::string text =
      fmt::format("{}  {}  {}\n", result.at, styled(style, fmt::format("{:<7}", result.outcome)),
                  fit(facts, facts_column));
  for (const std::string& message : result.failure_messages) {
    text += indented_line(outcome_column, Message{message}.title());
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

/// The days on which a test failed, as a line below its statistics. Empty if it never failed.
std::string describe_failure_days(const api::TestStatistics& statistics, std::size_t indent) {
  const std::string_view first = date_part(statistics.first_failed);
  const std::string_view last = date_part(statistics.last_failed);
  if (first.empty()) return "";
  return indented_line(indent, concat({"first failed on ", first, ", last on ", last}));
}

/// Says what the statistics leave out or infer.
std::string describe_sample(const api::TestSummary& summary) {
  std::string text;
  const auto note = [&](std::string_view line) { text += styled(Style::faint, line) + '\n'; };
  if (summary.has_older) {
    note(concat({"The rates leave out results from before ", summary.oldest, "."}));
  }
  const bool has_inferred = summary.statistics.inferred_passes + summary.trunk.inferred_passes > 0;
  if (has_inferred) note("Passes are inferred from whole runs that name only their failures.");
  const std::uint64_t undetermined = summary.statistics.undetermined;
  if (undetermined > 0) {
    note(concat({"The results leave out ", counted(undetermined, "run"),
                 " that stopped early or may not have had this test."}));
    note("The lower rate counts those as passes.");
  }
  if (has_inferred || undetermined > 0) {
    note("For exact figures, upload JUnit XML or have the runner name every test (pytest -v).");
  }
  return text;
}

std::string describe_summary(const api::TestSummary& summary) {
  std::string text = fmt::format("{}\n{}\n", styled(Style::bold, fit(summary.name, 0)),
                                 describe_statistics(summary.statistics));
  if (summary.trunk.results > 0) text += "on trunk: " + describe_statistics(summary.trunk) + '\n';
  text += describe_failure_days(summary.statistics, 0);
  if (!summary.ownership.owners.empty()) {
    text += indented_line(0, describe_owners(summary.ownership));
  }
  // A single job's statistics would only repeat the totals.
  if (summary.jobs.size() > 1) {
    for (const auto& job : summary.jobs) {
      const std::string name = concat({job.name, " ", job.platform});
      const std::string_view label = trim(name).empty() ? "no job" : trim(name);
      text += indented_line(2, concat({label, ": ", describe_statistics(job.statistics)}));
      text += describe_failure_days(job.statistics, 4);
    }
  }
  text += describe_sample(summary);
  for (const api::TrendChange& change : summary.changes) text += describe_trend_change(change);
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
      " failed  passed  as named in the runs below, of " +
      counted(family.variant_count.value_or(family.variants.size()), "variant");
  std::string text = styled(Style::faint, heading) + '\n';
  for (const auto& variant : at_most(max_variants, family.variants)) {
    text += describe_test_row(variant.failed, variant.passed, variant.name);
  }
  return text + '\n' + describe_results(family.results);
}

void run_history(const HistoryOptions& options) {
  Parameters selection = options.filter;
  selection.emplace_back("name", options.test);
  const auto get_page = [&](std::string_view path) {
    Parameters parameters = selection;
    parameters.emplace_back("limit", std::to_string(options.limit));
    return call_api(options, "GET", path, std::move(parameters));
  };
  if (options.test.empty()) {
    return print_answer(options, get_page("/tests/ranking"), describe_ranking);
  }
  try {
    if (!options.json) {
      print_answer(options, call_api(options, "GET", "/tests/summary", selection),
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
