#include "parsers/errors/rerun.h"

#include "base/escaping.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/source_files.h"
#include "parsers/core/span.h"

namespace faultline {

std::string rerun_command(std::string_view program, std::string_view argument) {
  if (starts_with_any(argument, {"-", "@"})) return {};
  return concat({program, " ", shell_quote(argument)});
}

std::string ctest_command(std::string_view test) {
  static const Pattern special(R"([][().*+?^$|\\])");
  std::string expression(test);
  special.replace(expression, R"(\\\0)");
  return rerun_command("ctest --output-on-failure -R", concat({"^", expression, "$"}));
}

std::string checked_python_command(std::string_view suggested) {
  // A variable with any other value than a number could load code, as LD_PRELOAD does.
  static const Pattern command(R"(^((?:[A-Z][A-Z0-9_]*=\d+ )*python3?) ((?:\w[\w.-]*/)*\w+\.py) )"
                               R"((-k )?((?:\w+\.)?test[\w-]*)$)");
  const auto found = command.find(trim(suggested));
  if (!found || !is_test_file((*found)[2])) return {};
  return concat({(*found)[1], " ", (*found)[2], " ", (*found)[3], (*found)[4]});
}

std::string offered_command(std::string command, const Span& span) {
  if (command.empty() || command.starts_with("<test binary>")) {
    const Span* entry = span.enclosing(
        [](const Span& outer) { return outer.format == "ctest" && !outer.name.empty(); });
    if (entry != nullptr) command = ctest_command(entry->name);
  }
  if (contains_any(command, {"\n", "\t"}) || escape_controls(command) != command) return {};
  return command;
}

}  // namespace faultline
