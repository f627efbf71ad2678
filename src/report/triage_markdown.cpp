#include "report/triage_markdown.h"

#include <fmt/format.h>
#include <map>

#include "base/markdown.h"
#include "base/text.h"
#include "model/alternatives.h"
#include "report/ownership_text.h"

namespace faultline {
namespace {

using Members = std::map<std::uint64_t, std::vector<const Failure*>>;

/// The failures of each problem: those of its first cluster first, and within that order those with
/// a whole message.
Members members_of_problems(std::span<const LogReport> logs) {
  Members members;
  for (const LogReport& log : logs) {
    for (const Failure& failure : log.failures) members[failure.problem].push_back(&failure);
  }
  for (auto& [problem, failures] : members) {
    std::ranges::stable_sort(failures, {}, [](const Failure* failure) {
      return std::pair(failure->cluster != failure->problem, failure->inferred);
    });
  }
  return members;
}

std::string list_of_tests(const std::vector<const Failure*>& failures) {
  constexpr std::size_t max_listed = 5;
  std::string text;
  for (const Failure* failure : std::span(failures).first(std::min(failures.size(), max_listed))) {
    text +=
        fmt::format("- {}line {} of the log\n",
                    failure->test.empty() ? "" : code_span(failure->test) + ", ", failure->line);
  }
  return failures.size() <= max_listed
             ? text
             : text + fmt::format("- and {} more\n", with_commas(failures.size() - max_listed));
}

/// The lines around the failure and the next candidates, if it is a log's uncertain cause.
std::string describe_doubt(const Failure& failure, std::span<const LogReport> logs) {
  std::string text;
  for (const LogReport& log : logs) {
    const std::vector<std::string> rows = excerpt_rows(failure, log);
    if (!rows.empty()) text += code_block(joined(rows, "\n"), "  ");
    for (const Failure& other : alternatives_to(failure, log)) {
      text += fmt::format("  - or {}, line {}\n", code_span(other.message.title()), other.line);
    }
  }
  return text;
}

std::string as_command_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string as_command_property(std::string_view text) {
  return replace_all(replace_all(as_command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string summary_in_markdown(std::span<const LogReport> logs, std::span<const Problem> problems,
                                const ProblemOwners& owners) {
  constexpr std::size_t max_problems = 50;
  Members members = members_of_problems(logs);
  std::size_t failures = 0;
  for (const auto& [problem, own] : members) failures += own.size();
  if (failures == 0) return "### faultline: the log shows no failure\n";

  std::string text = fmt::format("### faultline: {} in {}\n", counted(failures, "failure"),
                                 counted(problems.size(), "problem"));
  if (std::ranges::any_of(logs, &LogReport::partial)) {
    text += "\nThe log is partial, so more may have failed.\n";
  }
  for (const Problem& problem : problems.first(std::min(problems.size(), max_problems))) {
    const Message& message = members[problem.id].front()->message;
    std::string heading = problem.place.empty() ? "" : " at " + code_span(problem.place);
    if (!problem.reasons.empty()) {
      heading += fmt::format(": {}\n\n{}, joined by {}. The first:", code_span(problem.title),
                             counted(problem.clusters.size(), "cluster"),
                             code_span(joined(problem.reasons, "; ")));
    }
    text += fmt::format("\n**{}**{}\n\n{}{}", counted(problem.failures, "failure"), heading,
                        code_block(message.text, ""), list_of_tests(members[problem.id]));
    text += describe_doubt(*members[problem.id].front(), logs);
    const std::string owned_by = owners_in_markdown(owners_of(owners, problem.id));
    if (!owned_by.empty()) text += concat({"\n", owned_by, "\n"});
  }
  if (problems.size() > max_problems) {
    text += fmt::format("\n{} not shown.\n",
                        counted(problems.size() - max_problems, "smaller problem"));
  }
  if (members.contains(0)) {
    text += "\n**With no message in the log**\n\n" + list_of_tests(members[0]);
  }
  return text;
}

std::string annotations_for(std::span<const LogReport> logs, std::span<const Problem> problems) {
  constexpr std::size_t max_annotations = 10;
  Members members = members_of_problems(logs);
  std::string text;
  for (const Problem& problem : problems.first(std::min(problems.size(), max_annotations))) {
    const Failure& failure = *members[problem.id].front();
    std::string title = counted(problem.failures, "failure");
    if (!failure.test.empty()) {
      title = problem.failures == 1 ? failure.test : concat({title, ", such as ", failure.test});
    }
    const std::string_view location = failure.message.location;
    const std::size_t colon = location.rfind(':');
    const auto line = colon == npos ? std::nullopt : to_number(location.substr(colon + 1));
    const std::string place =
        line
            ? fmt::format("file={},line={},", as_command_property(location.substr(0, colon)), *line)
            : "";
    text += fmt::format("::{} {}title={}::{}\n",
                        failure.flaky || failure.tolerated ? "warning" : "error", place,
                        as_command_property(title), as_command_data(failure.message.text));
  }
  return text;
}

}  // namespace faultline
