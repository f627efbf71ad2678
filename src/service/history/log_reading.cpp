#include "service/history/log_reading.h"

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/log_parser.h"
#include "parsers/input/terminal.h"
#include "service/ingest/step_finder.h"
#include "store/runs/log_text.h"

namespace faultline {

std::vector<LogStep> find_steps(Connection& database, RowId run) {
  StepFinder steps;
  LogParser parser(steps.watch({.max_failures = 0}));
  LogText text(run, 1, INT64_MAX);
  for (std::string_view lines; !(lines = text.read(database)).empty();) parser.feed(lines);
  parser.finish();
  return steps.take();
}

std::vector<LineNumber> search_log(Connection& database, RowId run, std::string_view text,
                                   LineNumber first, std::size_t limit) {
  const Pattern wanted(literal_in_any_case(text));
  std::vector<LineNumber> found;
  LogText log(run, first, INT64_MAX);
  for (LineNumber number = first; found.size() < limit;) {
    const std::string lines = without_escapes(log.read(database));
    if (lines.empty()) break;
    if (!wanted.matches(lines)) {
      number += std::ranges::count(lines, '\n');
      continue;
    }
    for (std::string_view rest = lines; !rest.empty() && found.size() < limit; ++number) {
      if (wanted.matches(consume_until(rest, "\n"))) found.push_back(number);
    }
  }
  return found;
}

std::string without_escapes(std::string_view lines) {
  std::string plain;
  std::string shown;
  RenderingFinder finder(lines);
  for (std::string_view rest = lines; !rest.empty(); plain += '\n') {
    const std::size_t start = lines.size() - rest.size();
    std::string_view line = consume_until(rest, "\n");
    while (consume_suffix(line, "\r")) {
    }
    if (finder.is_needed(start, start + line.size())) {
      shown.resize(line.size());
      line = render(line, shown).text;
    }
    plain += line;
  }
  return plain;
}

}  // namespace faultline
