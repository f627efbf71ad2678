#include "service/history/stored_excerpt.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "model/alternatives.h"
#include "parsers/input/line_cleaner.h"
#include "store/runs/log_text.h"

namespace faultline {

std::vector<LogLine> load_excerpt(Connection& database, RowId run, LineNumber line) {
  LineNumber number = std::max<LineNumber>(remainder_of(line, excerpt_radius), 1);
  LogText text(run, number, line + excerpt_radius);
  LineCleaner cleaner;
  std::vector<LogLine> excerpt;
  for (std::string_view lines; !(lines = text.read(database)).empty();) {
    cleaner.clean(lines, [&](const Line& cleaned) {
      if (!cleaned.text.empty()) {
        excerpt.push_back({number, std::string(clip(cleaned.text, LogLine::max_bytes))});
      }
      ++number;
    });
  }
  return excerpt;
}

}  // namespace faultline
