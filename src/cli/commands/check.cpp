#include <fmt/core.h>
#include <cstring>
#include <map>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/api/upload.h"
#include "cli/args/ci_environment.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "faultline/error.h"
#include "report/ownership_text.h"

namespace faultline::cli {
namespace {

struct CheckOptions : UploadOptions {
  /// A stored run to check, or 0 if none is named.
  std::uint64_t run = 0;
  bool markdown = false;
};

Flags check_flags(CheckOptions& options) {
  return project_flags(options) +
         Flags{{"--markdown", "", "Print a comment for a pull request", &options.markdown},
               {"--run", "ID", "Check this stored run", AsPositive{&options.run}}} +
         upload_flags(options) +
         Flags{{"LOG", "",
                "Logs to store and check; with none, the stored runs of --commit or --pr",
                &options.logs, Flag::Count::any}};
}

/// The width of the count that starts a heading, with the gap after it.
constexpr std::size_t count_width = 7;
/// How many problems the text shows.
constexpr std::size_t max_problems_shown = 20;

std::string describe_heading(const api::Check::Heading& heading, std::size_t indent) {
  const Style style = is_any_of(heading.verdict, {"new", "unknown"}) ? Style::red : Style::yellow;
  const std::size_t title_column =
      indent + count_width + heading.verdict.size() + std::strlen(": ");
  return fmt::format("{:{}}{:>5}  {}: {}\n", "", indent, with_commas(heading.failures),
                     styled(style, heading.verdict),
                     styled(Style::bold, fit(heading.title, title_column)));
}

std::string describe_group(const api::Check::Group& group, std::size_t indent,
                           std::size_t max_examples) {
  std::string runs;
  for (const std::uint64_t run : group.evidence_runs) {
    extend(runs, " and ", "run " + std::to_string(run));
  }
  std::string text = describe_heading(group.heading, indent);
  text += indented_line(indent + count_width,
                        group.evidence + (runs.empty() ? "" : " See " + runs + "."));
  if (!group.changed_files.empty()) {
    text += indented_line(indent + count_width,
                          "Changed here, and on its stack: " + joined(group.changed_files, ", "));
  }
  for (const auto& example : at_most(max_examples, group.examples)) {
    std::string place = example.test;
    extend(place, ", ", fmt::format("line {} of run {}", example.line, example.run));
    if (example.scope) place += ", in " + *example.scope;
    text += indented_line(indent + count_width, place);
  }
  return text;
}

/// For a group that is not listed under a problem's heading, and so has room for more examples.
std::string describe_lone_group(const api::Check::Group& group) {
  constexpr std::size_t max_examples = 3;
  return describe_group(group, /*indent=*/0, max_examples);
}

std::string describe_problem(const api::Check::Problem& problem,
                             const std::vector<const api::Check::Group*>& groups) {
  constexpr std::size_t max_groups = 4;
  if (groups.size() == 1) return describe_lone_group(*groups.front());
  std::string facts;
  if (problem.verdicts.size() > 1) {
    for (const auto& [verdict, count] : problem.verdicts) {
      extend(facts, ", ", concat({with_commas(count), " ", verdict}));
    }
  }
  if (!problem.place.empty()) extend(facts, "; ", "start at " + problem.place);
  const std::string reasons = joined(problem.reasons, "; ");

  std::string text = describe_heading(problem.heading, /*indent=*/0);
  if (!facts.empty()) text += indented_line(count_width, facts);
  if (!reasons.empty()) text += indented_line(count_width, "joined by: " + reasons);
  for (const api::Check::Group* group : at_most(max_groups, groups)) {
    text += describe_group(*group, count_width, /*max_examples=*/1);
  }
  const std::uint64_t group_count = problem.group_count.value_or(groups.size());
  if (group_count <= max_groups) return text;
  return text +
         indented_line(count_width, "and " + counted(group_count - max_groups, "more cluster"));
}

/// One paragraph for each problem, or for each group if the server is too old to send problems.
std::vector<std::string> describe_problems(const api::Check& check) {
  std::vector<std::string> paragraphs;
  paragraphs.reserve(check.groups.size());
  if (!check.problems) {
    for (const auto& group : check.groups) paragraphs.push_back(describe_lone_group(group));
    return paragraphs;
  }
  std::map<std::string_view, std::vector<const api::Check::Group*>> groups_by_problem;
  for (const auto& group : check.groups) groups_by_problem[group.problem_id].push_back(&group);
  for (const auto& problem : *check.problems) {
    paragraphs.push_back(describe_problem(problem, groups_by_problem[problem.id]));
    const std::string owned_by = describe_owners(problem.ownership);
    if (!owned_by.empty()) paragraphs.back() += indented_line(count_width, owned_by);
  }
  return paragraphs;
}

/// A doubt or a note gives its figures after a semicolon. If it is too long for one line, they go
/// on a second line rather than being cut off.
std::string describe_remark(std::string_view sentence) {
  const std::string one_line = fit(sentence, 0);
  if (one_line == sentence || !contains(sentence, "; ")) return one_line + '\n';
  return concat({fit(before(sentence, "; "), std::strlen(";")), ";\n",
                 indented_line(2, after(sentence, "; "))});
}

std::string describe_check(const api::Check& check) {
  std::string text =
      styled(check.result == "passed" ? Style::green : Style::red, check.summary) + '\n';
  for (const std::string& doubt : check.doubts) text += describe_remark(doubt);
  for (const std::string& note : check.notes) text += describe_remark(note);
  const std::vector<std::string> problems = describe_problems(check);
  for (const std::string& problem : at_most(max_problems_shown, problems)) text += '\n' + problem;
  const std::uint64_t problem_count = check.problem_count.value_or(problems.size());
  if (problem_count <= max_problems_shown) return text;
  return text + fmt::format("\n{}; --json lists them.\n",
                            counted(problem_count - max_problems_shown, "more problem"));
}

/// Stores the logs, if there are any, and returns the parameters that select the runs to check.
Parameters select_runs(const CheckOptions& options) {
  Parameters selection;
  if (!options.logs.empty()) {
    upload_logs(options, Answers::minimal, [&](const StoredFile& file) {
      for (const api::Run& run : file.upload.runs) {
        selection.emplace_back("run", std::to_string(run.id));
      }
    });
  } else if (!options.run_fields.empty() || options.run != 0 || options.ignores_ci) {
    selection = options.run_fields;
  } else {
    // Nothing was named, so check the commit that the CI system is building.
    selection = add_fields_from_ci({});
    std::erase_if(selection, [](const auto& field) { return field.first != "commit"; });
  }
  if (options.run != 0) selection.emplace_back("run", std::to_string(options.run));
  return selection;
}

/// Asks for only the problems that the text shows. An older server refuses `limit`, and is then
/// asked for all of them.
std::string get_first_problems(const CheckOptions& options, const Parameters& selection) {
  Parameters limited = selection;
  limited.emplace_back("limit", std::to_string(max_problems_shown));
  try {
    return get_with_verdicts(options, "/check", std::move(limited));
  } catch (const Error& error) {
    if (!contains(error.what(), "unknown parameter 'limit'")) throw;
    return get_with_verdicts(options, "/check", selection);
  }
}

int run_check(const CheckOptions& options) {
  const Parameters selection = select_runs(options);
  const std::string body = options.json ? get_with_verdicts(options, "/check", selection)
                                        : get_first_problems(options, selection);
  const auto check = api::decode<api::Check>(body);
  if (options.markdown) {
    print(check.markdown);
  } else if (options.json) {
    print_json(body);
  } else {
    print(describe_check(check));
  }
  if (check.result == "unknown") return exit_error;
  return check.result == "passed" ? exit_success : exit_bad_finding;
}

}  // namespace

void add_check_command(CommandList& commands) {
  commands.add({"check", "Exit 0 if every failure is excused, 1 if not, 2 if it cannot tell",
                "--job linux --commit 4f2a9c1 --pr 7 --base 09be4d2 job.log"},
               check_flags, run_check);
}

}  // namespace faultline::cli
