#include "cli/mcp/record_answers.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/answers.h"
#include "cli/api/stored_report.h"
#include "cli/commands/printing.h"
#include "cli/mcp/log_answers.h"
#include "faultline/error.h"

namespace faultline::cli::mcp {
namespace {

using Rank = Brief::Rank;

/// How many items of a list are asked for.
constexpr std::size_t items_fetched = 50;
/// How much later than an item its lesser facts are ranked.
constexpr Rank detail_ranks = 4;

Parameters with_limit(Parameters parameters) {
  parameters.emplace_back("limit", std::to_string(items_fetched));
  return parameters;
}

/// The parts that are not empty, between commas.
std::string listed(std::initializer_list<std::string_view> parts) {
  std::string list;
  for (const std::string_view part : parts) {
    if (!part.empty()) extend(list, ", ", part);
  }
  return list;
}

/// If there are no owners, the evidence says why.
void add_ownership(Brief& brief, const Ownership& ownership, Rank rank) {
  brief.add(rank)
      .quote("owners", joined(ownership.owners, ", "))
      .quote("ownership", ownership.evidence);
}

void add_group(Brief& brief, const api::Check::Group& group, std::string_view problem_title,
               Rank rank) {
  std::string runs;
  for (const std::uint64_t run : group.evidence_runs) extend(runs, ", ", std::to_string(run));
  brief.add(rank, "verdict")
      .say(fmt::format("Verdict on {}: {}.{}", counted(group.heading.failures, "failure"),
                       group.heading.verdict, runs.empty() ? "" : " Evidence runs: " + runs + "."))
      .quote("error", group.heading.title == problem_title ? "" : group.heading.title)
      .quote("evidence", group.evidence)
      .quote("changed files in its stack", joined(group.changed_files, ", "));
  for (const api::Check::Example& example : group.examples) {
    const std::string place = fmt::format("run {}, line {}", example.run, example.line);
    const std::string name = listed({example.test, example.scope.value_or("")});
    brief.add(rank, "failure").quote(place, name.empty() ? "(outside any test)" : name);
    rank += detail_ranks;
  }
}

void add_judged_problem(Brief& brief, const api::Check& check, const api::Check::Problem& problem,
                        Rank rank) {
  std::string verdicts;
  for (const auto& [verdict, count] : problem.verdicts) {
    extend(verdicts, ", ", concat({with_commas(count), " ", verdict}));
  }
  brief.add(rank, "problem")
      .say(concat(
          {problem.id.empty() ? "\nIn no problem" : "\nProblem ", problem.id, ": ", verdicts, "."}))
      .quote("error", problem.heading.title);
  brief.add(rank + 1).quote("start at", problem.place);
  add_ownership(brief, problem.ownership, rank + detail_ranks);
  std::uint64_t groups = 0;
  std::uint64_t examples = 0;
  for (const api::Check::Group& group : check.groups) {
    if (group.problem_id != problem.id) continue;
    add_group(brief, group, problem.heading.title, rank + 1 + (groups++ * detail_ranks));
    examples += group.examples.size();
  }
  brief.omit(problem.group_count.value_or(groups) - groups, "verdict");
  brief.omit(problem.heading.failures - std::min(examples, problem.heading.failures), "failure");
}

void add_breakage(Brief& brief, const api::ClusterHistory& history, Rank rank) {
  if (history.failing_since.empty()) return;
  brief.add(rank).say(history.is_still_failing ? "It is failing on trunk."
                                               : "It broke trunk, and fails there no longer.");
  if (history.first_bad.empty()) {
    brief.say("The first bad commit is unknown: no stored run shows it passing earlier.")
        .quote("failing since", history.failing_since);
    return;
  }
  brief.quote("last good commit", history.last_good).quote("first bad commit", history.first_bad);
  if (history.commits_between > 0) {
    brief.say(concat(
        {"It may have begun up to ", counted(history.commits_between, "commit"), " earlier."}));
  }
}

void add_cluster_history(Brief& brief, const api::ClusterHistory& history) {
  constexpr Rank rank = 2;
  brief.add(rank).say(fmt::format("\nIn all stored runs, cluster {} has {}, from {} to {}.",
                                  history.cluster.id, counted(history.cluster.failures, "failure"),
                                  history.first_seen, history.last_seen));
  if (!history.resolved_at.empty()) {
    brief.say(concat({"It was marked resolved at ", history.resolved_at,
                      history.came_back ? ", and came back." : "."}));
  }
  add_ownership(brief, history.ownership, rank);
  add_breakage(brief, history, rank);
  brief.add(rank + 1).quote("note", replace_all(history.note, "\n", " "));
  brief.add(rank + 1).quote("link", history.link);
  for (const auto& trait : history.shared) {
    brief.add(rank + detail_ranks)
        .quote("shared",
               fmt::format("{} {}: {} of {} failures, {} of {} passes", trait.kind, trait.value,
                           trait.failures_with, trait.failures, trait.passes_with, trait.passes));
  }
}

void add_suspects(Brief& brief, const api::Suspects& answer) {
  Rank rank = 3;
  brief.add(rank).quote("no suspect", answer.why_none);
  brief.add_command(rank + detail_ranks, "compare", answer.compare_url);
  brief.add_command(rank + detail_ranks, "bisect", answer.bisect);
  if (!answer.suspects.empty() && answer.commit_count > 1) {
    brief.add(rank).say(concat({"Suspects are a guess from what changed. The cause may be any of ",
                                counted(answer.commit_count, "commit"), "."}));
  }
  for (const api::Suspects::Suspect& suspect : answer.suspects) {
    brief.add(rank, "suspect")
        .quote("suspect", listed({suspect.commit, suspect.subject, suspect.author}));
    for (const std::string& sentence : at_most(2, suspect.evidence)) brief.quote("  why", sentence);
    rank += detail_ranks;
  }
}

/// A large run lists only its first failures and problems. If a cluster's are not among them, this
/// adds those of its examples that are in the run.
void add_unlisted_cluster(OpenLogs& opened, std::uint64_t run, std::uint64_t cluster,
                          const std::vector<api::StoredFailure>& examples) {
  std::vector<Failure>& failures = opened.logs.front().failures;
  if (std::ranges::count(failures, cluster, &Failure::cluster) > 0) return;
  for (const api::StoredFailure& example : examples) {
    if (example.run != run) continue;
    failures.push_back(example.failure);
    --opened.unfetched_failures;
  }
}

void add_cluster_row(Brief& brief, const api::Cluster& cluster, Rank rank) {
  brief.add(rank, "cluster")
      .say(concat({"Cluster ", cluster.id, ": ", counted(cluster.failures, "failure"), "."}))
      .quote("error", cluster.title);
}

void add_trend_change(Brief& brief, const api::TrendChange& change, Rank rank) {
  brief.add(rank, "change")
      .say(
          concat({change.test.empty() ? "Most tests of its job" : "It", " changed on trunk within ",
                  counted(change.commits_in_range, "commit"), ", tested at ", change.at, "."}))
      .quote("change", change.sentence)
      .quote("commits", concat({change.last_before, "..", change.first_after}))
      .quote("job", listed({change.job, change.platform}));
}

void add_test_summary(Brief& brief, const api::TestSummary& summary) {
  const api::TestStatistics& overall = summary.statistics;
  brief.add(0).quote("test", summary.name).say("Overall: " + describe_statistics(overall) + '.');
  // These qualify the rates, so they are never dropped without them.
  if (summary.has_older) brief.say("The rates leave out results before " + summary.oldest + '.');
  if (summary.statistics.undetermined > 0) {
    brief.say(concat({"The results leave out ", counted(summary.statistics.undetermined, "run"),
                      " that stopped early or may not have had this test."}));
  }
  if (summary.trunk.results > 0) {
    brief.add(1).say("On trunk: " + describe_statistics(summary.trunk) + '.');
  }
  if (!overall.first_failed.empty()) {
    brief.add(1).say(
        concat({"First failed at ", overall.first_failed, ", last at ", overall.last_failed, "."}));
  }
  add_ownership(brief, summary.ownership, 1);
  Rank rank = detail_ranks;
  // A single job's rates would only repeat the totals.
  for (const auto& job : at_most(summary.jobs.size() > 1 ? npos : 0, summary.jobs)) {
    brief.add(rank++, "job")
        .quote("job", concat({listed({job.name, job.platform}), ": ",
                              describe_statistics(job.statistics)}));
  }
  rank = 2;
  for (const api::TrendChange& change : summary.changes) add_trend_change(brief, change, rank++);
  rank = 2;
  for (const api::Cluster& cluster : summary.clusters) add_cluster_row(brief, cluster, rank++);
}

void add_test_results(Brief& brief, const api::Page<api::TestResult>& results) {
  constexpr std::size_t commit_digits = 10;
  Rank rank = 2;
  brief.add(rank).say(concat({"\nThe latest ", counted(results.items.size(), "result"),
                              results.has_more ? ", newest first. There are older ones."
                                               : ", newest first. There are no older ones."}));
  for (const api::TestResult& result : results.items) {
    brief.add(rank++, "result")
        .quote(fmt::format("run {}", result.run),
               listed({result.outcome, result.is_flake ? "flake" : "",
                       result.is_inferred ? "inferred" : "", result.at,
                       result.commit.substr(0, commit_digits), result.branch, result.job,
                       result.platform}));
    for (const std::string& message : at_most(1, result.failure_messages)) {
      brief.quote("  error", Message{message}.title());
    }
  }
}

/// The results of a test, or of all the variants of a parameterised one.
api::Page<api::TestResult> get_test_results(const Records& records, const Parameters& selection) {
  try {
    return api::decode<api::Page<api::TestResult>>(
        records.get("/tests/history", with_limit(selection)));
  } catch (const Error& error) {
    if (error.code() != Error::Code::not_found) throw;
    return api::decode<api::TestFamily>(records.get("/tests/family", with_limit(selection)))
        .results;
  }
}

}  // namespace

void add_check(Brief& brief, const Records& records, Parameters selection) {
  const auto check =
      api::decode<api::Check>(records.get("/check", with_limit(std::move(selection))));
  std::string_view result = "unknown. faultline cannot tell, so this is not a pass.";
  if (check.result == "passed") result = "passed.";
  if (check.result == "failed") result = "blocked.";
  brief.add(0).say(concat({"Result: ", result})).quote("summary", check.summary);
  Rank rank = 0;
  for (const std::string& doubt : check.doubts) brief.add(rank++, "doubt").quote("doubt", doubt);
  rank = detail_ranks;
  for (const std::string& note : check.notes) brief.add(rank++, "note").quote("note", note);
  if (!check.problems) return;
  rank = 1;
  for (const api::Check::Problem& problem : *check.problems) {
    add_judged_problem(brief, check, problem, rank);
    rank += 2;
  }
  brief.omit(check.problem_count.value_or(check.problems->size()) - check.problems->size(),
             "problem");
}

void add_stored_problem(Brief& brief, const Records& records, const std::string& id,
                        std::optional<std::uint64_t> run) {
  const auto history =
      api::decode<api::ClusterHistory>(records.get("/clusters/" + id + "/history"));
  // If the cluster was merged into another, this is the other's id.
  const std::string& present_id = history.cluster.id;
  const std::uint64_t cluster = parse_id(present_id).value();
  const std::vector<api::StoredFailure> examples =
      api::decode_examples(records.get("/clusters/" + present_id, with_limit({})));
  if (!run && examples.empty()) return add_cluster_history(brief, history);
  if (!run) run = examples.front().run;

  OpenLogs opened = records.open_run(*run, failures_fetched);
  add_unlisted_cluster(opened, *run, cluster, examples);
  const std::vector<Failure>& failures = opened.logs.front().failures;
  const std::size_t fetched = std::ranges::count(failures, cluster, &Failure::cluster);
  const Problem* const problem = find_problem(opened, present_id);
  if (problem == nullptr && fetched == 0) {
    throw Error(Error::Code::not_found,
                fmt::format("cluster {} is not among the failures read from run {}; leave out "
                            "'run' to see the last run that had it",
                            present_id, *run));
  }
  const Problem alone{
      .id = cluster, .title = history.cluster.title, .failures = fetched, .clusters = {cluster}};
  brief.add(0).say(fmt::format("In run {}:", *run));
  add_problem(brief, opened, problem != nullptr ? *problem : alone);
  add_cluster_history(brief, history);
  if (history.first_bad.empty()) return;
  add_suspects(brief,
               api::decode<api::Suspects>(records.get("/clusters/" + present_id + "/suspects")));
}

void add_test_history(Brief& brief, const Records& records, const Parameters& selection) {
  add_test_summary(brief, api::decode<api::TestSummary>(records.get("/tests/summary", selection)));
  add_test_results(brief, get_test_results(records, selection));
}

void add_stored_matches(Brief& brief, const Records& records, const std::string& text) {
  const Parameters query = with_limit({{"q", text}});
  const auto count_of = [](const auto& page, std::string_view noun) {
    return concat({page.has_more ? "more than " : "", counted(page.items.size(), noun)});
  };
  const auto clusters = api::decode<api::Page<api::Cluster>>(records.get("/similar", query));
  brief.add(0).say("Found " + count_of(clusters, "cluster") + " with such a message, best first.");
  Rank rank = 1;
  for (const api::Cluster& cluster : clusters.items) add_cluster_row(brief, cluster, rank++);
  // A pasted traceback is no test's name.
  if (contains(text, "\n")) return;

  const auto tests = api::decode<api::Page<api::TestName>>(records.get("/tests", query));
  brief.add(0).say("\nFound " + count_of(tests, "test") + " with such a name.");
  rank = 1;
  for (const api::TestName& test : tests.items) {
    brief.add(rank++, "test name").quote("test", test.name);
  }
}

}  // namespace faultline::cli::mcp
