#include "report/check_markdown.h"

#include <fmt/core.h>

#include <span>

#include "base/markdown.h"
#include "base/text.h"
#include "report/judged_problems.h"

namespace faultline {
namespace {

std::string describe_line(RunId run, LineNumber line, const CommentParts& parts) {
  const std::string place = fmt::format("line {} of run {}", line, run);
  const std::string url = parts.link_to ? parts.link_to(run, line) : "";
  const bool is_safe = is_web_link(url) && url.find_first_of("<>\\ \t\r\n") == npos;
  return is_safe ? fmt::format("[{}](<{}>)", place, url) : place;
}

std::string describe_group(const Gate::Group& group, const CommentParts& parts) {
  constexpr std::size_t max_listed = 5;
  std::string text = fmt::format("- **{}** ({}) {}\n  {}\n", name_of(group.judgement.verdict),
                                 with_commas(group.failures), code_span(group.title()),
                                 as_prose(group.judgement.sentence));
  std::string changed;
  for (const std::string& path : parts.changed_files_of(group)) {
    extend(changed, ", ", code_span(path));
  }
  if (!changed.empty()) text += fmt::format("  Changed here, and on its stack: {}.\n", changed);
  const std::string& message = group.examples.front().failure.message.text;
  if (!is_excused(group.judgement.verdict) && contains(message, "\n")) {
    text += code_block(message, "  ");
  }
  bool has_excerpt = false;
  for (const auto& [run, job, failure, needs_scope, alternatives, excerpt] :
       std::span(group.examples).first(std::min(group.examples.size(), max_listed))) {
    text += fmt::format(
        "  - {}{}{}{}\n", failure.test.empty() ? "" : code_span(failure.test) + ", ",
        describe_line(run, failure.line, parts), job.empty() ? "" : ", " + code_span(job),
        needs_scope ? ", in " + code_span(failure.scope) : "");
    if (is_excused(group.judgement.verdict)) continue;
    if (!excerpt.empty() && !std::exchange(has_excerpt, true)) {
      text += code_block(joined(excerpt, "\n"), "    ");
    }
    for (const Failure& other : alternatives) {
      text += fmt::format("    - or {}, {}\n", code_span(other.message.title()),
                          describe_line(run, other.line, parts));
    }
  }
  if (group.failures > max_listed) {
    text += fmt::format("  - and {} more\n", with_commas(group.failures - max_listed));
  }
  return text;
}

std::string as_nested(std::string_view item) {
  std::string nested;
  while (!item.empty()) nested += concat({"  ", consume_until(item, "\n"), "\n"});
  return nested;
}

std::string describe_problem(const JudgedProblem& judged, const CommentParts& parts) {
  constexpr std::size_t max_groups = 4;
  const auto& [problem, groups] = judged;
  if (groups.size() == 1) return describe_group(*groups.front(), parts);
  std::string facts = judged.describe_verdicts();
  if (!problem.place.empty()) extend(facts, "; ", "start at " + code_span(problem.place));
  if (!problem.reasons.empty()) {
    extend(facts, "; ",
           concat({counted(problem.clusters.size(), "cluster"), ", joined by ",
                   code_span(joined(problem.reasons, "; "))}));
  }
  std::string text = fmt::format("- **{}** ({}) {}\n  {}\n", name_of(judged.verdict()),
                                 with_commas(problem.failures), code_span(problem.title), facts);
  for (const Gate::Group* group : std::span(groups).first(std::min(groups.size(), max_groups))) {
    text += as_nested(describe_group(*group, parts));
  }
  if (groups.size() <= max_groups) return text;
  return text + fmt::format("  - and {}\n", counted(groups.size() - max_groups, "more cluster"));
}

/// The last item in a problem's list, or nothing if the problem has no owners.
std::string describe_problem_owners(const JudgedProblem& judged, const CommentParts& parts) {
  if (!parts.owners_of) return "";
  const std::string line =
      owners_in_markdown(parts.owners_of(judged.problem),
                         is_excused(judged.verdict()) ? Mentions::off : parts.mentions);
  return line.empty() ? "" : concat({"  - ", line, "\n"});
}

}  // namespace

std::span<const std::string> CommentParts::changed_files_of(const Gate::Group& group) const {
  const auto found = changed_files.find(&group);
  return found == changed_files.end() ? std::span<const std::string>() : found->second;
}

std::string headline_of(const Gate& gate) {
  std::size_t added = 0;
  std::size_t unknown = 0;
  std::size_t unrelated = 0;
  for (const Gate::Group* group : gate.groups()) {
    const Verdict verdict = group->judgement.verdict;
    added += verdict == Verdict::is_new ? group->failures : 0;
    unknown += verdict == Verdict::unknown ? group->failures : 0;
    unrelated += is_excused(verdict) ? group->failures : 0;
  }
  std::string headline = added > 0 ? counted(added, "new failure") : "";
  if (unknown > 0) extend(headline, ", ", counted(unknown, "failure") + " with no history");
  if (headline.empty() && gate.lacks_tests()) headline = "Not all tests ran";
  if (headline.empty() && gate.result() == Gate::Result::failed) {
    headline = "A job failed for a reason that its log does not show";
  }
  if (headline.empty()) headline = gate.describe_awaited();
  if (headline.empty()) headline = unrelated > 0 ? "No new failures" : "No failures";
  return unrelated > 0 ? fmt::format("{}, {} unrelated", headline, with_commas(unrelated))
                       : headline;
}

std::string to_markdown(const Gate& gate, std::span<const Problem> problems,
                        const CommentParts& parts) {
  constexpr std::size_t room_for_the_end = 300;
  std::string text = fmt::format("### faultline: {}\n\n{}",
                                 as_prose(parts.headline.empty() ? gate.summary() : parts.headline),
                                 parts.preamble);
  std::size_t left_out = 0;
  const auto add = [&](const std::string& item) {
    const bool fits =
        left_out == 0 && text.size() + item.size() + room_for_the_end <= max_comment_bytes;
    if (fits) {
      text += item;
    } else {
      ++left_out;
    }
  };
  // A problem that cannot fit is only counted, since there may be 200,000.
  const auto add_problem = [&](const JudgedProblem& problem) {
    add(left_out == 0 ? describe_problem(problem, parts) + describe_problem_owners(problem, parts)
                      : "");
  };
  const std::vector<JudgedProblem> judged = arrange_by_problem(gate, problems);
  const auto excused = std::ranges::find_if(judged, is_excused, &JudgedProblem::verdict);
  for (const JudgedProblem& problem : std::span(judged.begin(), excused)) add_problem(problem);
  for (const std::string& doubt : gate.doubts()) add("- " + as_prose(doubt) + "\n");
  for (const std::string& note : gate.notes()) add("- " + as_prose(note) + "\n");
  if (excused != judged.end()) {
    text += "\n<details><summary>Excused</summary>\n\n";
    for (const JudgedProblem& problem : std::span(excused, judged.end())) add_problem(problem);
    text += "\n</details>\n";
  }
  if (left_out > 0) text += fmt::format("\n{} more did not fit.\n", with_commas(left_out));
  return text;
}

}  // namespace faultline
