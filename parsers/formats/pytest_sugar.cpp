#include "parsers/formats/pytest_sugar.h"

#include "base/pattern.h"
#include "base/text.h"

namespace faultline::pytest {
namespace {

/// A banner of the width that pytest uses when it has no terminal.
std::string banner(std::string_view title, char rail) {
  constexpr std::size_t width = 80;
  const std::size_t rails = width - std::min(title.size() + 2, width - 2);
  return concat(
      {std::string(rails / 2, rail), " ", title, " ", std::string(rails - rails / 2, rail)});
}

}  // namespace

std::vector<std::string> Sugar::translate(std::string_view text) {
  static const Pattern header(R"(^Test session starts \(platform: (\w+), (Python [\d.]+))");
  static const Pattern section(R"(^―+ (.+?) ―+$)");
  static const Pattern progress(R"((\d+%) [█▏▎▍▌▋▊▉ ]*$)");
  static const Pattern results(R"(^Results \(([\d.]+s)(?: \(.*\))?\):$)");
  static const Pattern count(R"(^ +(\d+ [a-z]+)$)");
  if (!time_.empty()) {
    if (const auto found = count.find(text)) extend(totals_, ", ", (*found)[1]);
    if (indent_of(text) > 0) return {};
    std::vector<std::string> lines = finish();
    lines.emplace_back(text);
    return lines;
  }
  if (const auto found = header.find(text)) {
    return {banner("test session starts", '='),
            concat({"platform ", (*found)[1], " -- ", (*found)[2], ","})};
  }
  if (const auto found = section.find(text)) {
    is_in_section_ = true;
    return {banner((*found)[1].starts_with("ERROR ") ? "ERRORS" : "FAILURES", '='),
            banner((*found)[1], '_')};
  }
  if (const auto found = results.find(text)) {
    time_ = (*found)[1];
    return {};
  }
  if (!progress.matches(text)) return {std::string(text)};
  // Progress goes on after each failure, and is no part of it.
  if (!std::exchange(is_in_section_, false)) return {};
  return {banner("warnings summary", '=')};
}

std::vector<std::string> Sugar::finish() {
  if (time_.empty() || std::exchange(is_finished_, true)) return {};
  return {banner(concat({totals_.empty() ? "no tests ran" : totals_, " in ", time_}), '=')};
}

}  // namespace faultline::pytest
