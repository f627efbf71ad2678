// Warnings that fail a build. They look like any others until the tool's last line says so.

#include <deque>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

struct StrictTool {
  /// Part of the line in which the tool says that its warnings have failed the build.
  std::string_view verdict;
  Kind kind;
  /// Matches one of the tool's warnings, with the same capture groups as a rule.
  Pattern warning;
};

std::span<const StrictTool> strict_tools() {
  static const auto tools = std::array<StrictTool, 10>{{
      {"(with warnings treated as errors)", Kind::build,  // Sphinx
       Pattern(
           R"(^(?:(?P<file>\S[^:]*)(?::docstring of [^:]+)?:(?P<line>\d*):? )?WARNING: (?P<gist>.+))")},
      {"warnings in strict mode!", Kind::build,  // MkDocs
       Pattern(R"(^WARNING +- +(?P<gist>.+))")},
      {"warnings found and -Werror specified", Kind::build,  // javac
       Pattern(R"((?P<file>\S+\.java):\[?(?P<line>\d+)(?:: warning:|,\d+\]) (?P<gist>.+))")},
      {"Compilation failed due to warnings", Kind::build,  // Elixir
       Pattern(R"(^\s*warning: (?P<gist>.+))")},
      {"ESLint found too many warnings", Kind::lint,
       Pattern(R"(^\s+\d+:\d+ +warning +(?P<gist>.+))")},
      {"Code style issues found", Kind::lint,  // Prettier
       Pattern(R"(^\[warn\] (?P<file>\S+)$)")},
      {" Checkstyle violation", Kind::lint,
       Pattern(R"(^\[WARNING\] (?P<file>\S+):\[(?P<line>\d+)[\d,]*\] (?P<gist>\(\w+\) \w+: .+))")},
      {". For more details see: ", Kind::lint,  // PMD
       Pattern(R"(^\[WARNING\] PMD Failure: \S+ (?P<gist>.+))")},
      {"the expected license header", Kind::lint,  // Maven's license plugin
       Pattern(R"(^\[WARNING\] (?P<gist>Missing header) in: (?P<file>.+))")},
      {": Dependency problems found", Kind::dependency,  // Maven's dependency:analyze
       Pattern(R"(^\[WARNING\] {4}(?P<gist>[\w.-]+:[\w.-]+):\S+$)")},
  }};
  return tools;
}

class StrictWarnings final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    for (const StrictTool& tool : strict_tools()) {
      if (contains(line.text, tool.verdict)) {
        blame_warnings(tool, line.text);
        return Next::await_trigger;
      }
    }
    if (recent_.size() == max_warnings) recent_.pop_front();
    recent_.push_back({std::string(clip(line.text, Message::max_bytes)), line.number});
    return Next::await_trigger;
  }

 private:
  static constexpr std::size_t max_warnings = 200;

  struct Warning {
    std::string text;
    LineNumber line;
  };

  void blame_warnings(const StrictTool& tool, std::string_view verdict) {
    std::erase_if(recent_, [&](const Warning& one) { return !tool.warning.matches(one.text); });
    // Warnings beyond the tool's own count came from an earlier program.
    static const Pattern count(R"((\d+) warnings? )");
    if (const auto found = count.find(verdict)) {
      const std::size_t own = to_number<std::size_t>((*found)[1]).value_or(max_warnings);
      while (recent_.size() > own) recent_.pop_front();
    }
    for (const Warning& warning : std::exchange(recent_, {})) {
      Clue clue =
          make_clue(warning.text, warning.line, Strength::fatal, tool.kind, "strict-warning");
      clue.hint = "This tool is set to fail on a warning.";
      clue.stands_alone = true;
      take_groups(tool.warning, warning.text, clue.message);
      sink().add(std::move(clue));
    }
  }

  std::deque<Warning> recent_;
};

}  // namespace

Format strict_warnings_format() {
  std::vector<std::string_view> triggers{"warning: ", "  warning  ", "WARNING", "[warn] "};
  for (const StrictTool& tool : strict_tools()) triggers.push_back(tool.verdict);
  return {"strict-warnings", Layer::detail, std::move(triggers), make_parser<StrictWarnings>};
}

}  // namespace faultline
