#include "store/runs/outlines.h"

#include "base/text.h"
#include "faultline/log_parser.h"

namespace faultline {

void save_outline(Connection& database, RowId run, std::span<const LogStep> steps) {
  std::string text;
  for (const auto& [name, line] : steps) {
    text += concat({std::to_string(line), " ", replace_all(name, "\n", " "), "\n"});
  }
  database.execute("REPLACE INTO outlines SELECT id, ?, ? FROM runs WHERE id = ?",
                   {parser_version, text, run});
}

std::optional<std::vector<LogStep>> load_outline(Connection& database, RowId run) {
  Rows row = database.query("SELECT steps FROM outlines WHERE run_id = ? AND parser_version = ?",
                            {run, parser_version});
  if (!row.next()) return std::nullopt;
  std::vector<LogStep> steps;
  for (std::string_view rest = row.bytes(); !rest.empty();) {
    const LineNumber line = to_number<LineNumber>(consume_until(rest, " ")).value_or(0);
    steps.push_back({std::string(consume_until(rest, "\n")), line});
  }
  return steps;
}

}  // namespace faultline
