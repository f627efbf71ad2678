#include "base/markdown.h"

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::size_t max_quoted_bytes = 300;

std::string one_line(std::string_view text, std::size_t max_bytes = max_quoted_bytes) {
  std::string line(clip(text, max_bytes));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

}  // namespace

std::string as_prose(std::string_view text) {
  constexpr std::size_t max_prose_bytes = 600;
  std::string escaped;
  for (const char c : one_line(text, max_prose_bytes)) {
    if (contains("\\`*_[]<>&|~!$", {&c, 1})) escaped += '\\';
    escaped += c;
    if (c == '@' || c == '#') escaped += "&#8203;";  // a backslash does not stop a mention
  }
  return escaped;
}

std::string code_span(std::string_view text) {
  const std::string line = one_line(text);
  std::string fence = "`";
  while (contains(line, fence)) fence += '`';
  const std::string_view gap = fence.size() > 1 ? " " : "";
  return concat({fence, gap, line, gap, fence});
}

std::string code_block(std::string_view text, std::string_view indent) {
  constexpr int max_lines = 8;
  std::string lines;
  for (int count = 0; count < max_lines && !text.empty(); ++count) {
    lines += concat({indent, one_line(consume_until(text, "\n")), "\n"});
  }
  std::string fence = "```";
  while (contains(lines, fence)) fence += '`';
  return concat({indent, fence, "text\n", lines, indent, fence, "\n"});
}

}  // namespace faultline
