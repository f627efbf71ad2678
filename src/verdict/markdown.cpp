#include "verdict/markdown.h"

#include <fmt/core.h>

#include <span>

#include "model/text.h"

namespace faultline {
namespace {

constexpr std::size_t max_quoted_bytes = 300;

std::string one_line(std::string_view text) {
  std::string line(clip(text, max_quoted_bytes));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

/// For sentences, which may hold a job's name or someone's reason.
std::string as_prose(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    if (contains("\\`*_[]<>&|~!$", {&c, 1})) escaped += '\\';
    escaped += c;
    if (c == '@' || c == '#') escaped += "&#8203;";  // a backslash does not stop a mention
  }
  return escaped;
}

std::string describe_group(const Gate::Group& group) {
  constexpr std::size_t max_listed = 5;
  std::string text = fmt::format("- **{}** ({}) {}\n  {}\n", name_of(group.judgement.verdict),
                                 with_commas(group.failures), code_span(group.title()),
                                 as_prose(group.judgement.sentence));
  for (const auto& [run, job, failure] :
       std::span(group.examples).first(std::min(group.examples.size(), max_listed))) {
    text += fmt::format("  - {}line {} of run {}{}\n",
                        failure.test.empty() ? "" : code_span(failure.test) + ", ", failure.line,
                        run, job.empty() ? "" : ", " + code_span(job));
  }
  if (group.failures > max_listed) {
    text += fmt::format("  - and {} more\n", with_commas(group.failures - max_listed));
  }
  return text;
}

}  // namespace

std::string code_span(std::string_view text) {
  const std::string line = one_line(text);
  std::string fence = "`";
  while (contains(line, fence)) fence += '`';
  const std::string_view gap = fence.size() > 1 ? " " : "";
  return concat({fence, gap, line, gap, fence});
}

std::string to_markdown(const Gate& gate) {
  constexpr std::size_t room_for_the_end = 200;
  std::string text = fmt::format("### faultline: {}\n\n", gate.summary());
  std::size_t left_out = 0;
  const auto add = [&](const std::string& item) {
    const bool fits =
        left_out == 0 && text.size() + item.size() + room_for_the_end <= max_comment_bytes;
    fits ? void(text += item) : void(++left_out);
  };
  const auto groups = gate.groups();
  const auto excused = std::ranges::find_if(
      groups, [](const Gate::Group* group) { return is_excused(group->judgement.verdict); });
  for (const Gate::Group* group : std::span(groups.begin(), excused)) add(describe_group(*group));
  for (const std::string& doubt : gate.doubts()) add("- " + as_prose(doubt) + "\n");
  if (excused != groups.end()) {
    text += "\n<details><summary>Excused</summary>\n\n";
    for (const Gate::Group* group : std::span(excused, groups.end())) add(describe_group(*group));
    text += "\n</details>\n";
  }
  if (left_out > 0) text += fmt::format("\n{} more did not fit.\n", with_commas(left_out));
  return text;
}

}  // namespace faultline
