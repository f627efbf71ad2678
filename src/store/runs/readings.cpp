#include "store/runs/readings.h"

#include "faultline/log_parser.h"

namespace faultline {

void write_reading(Steps& steps, RowId run, const LogReport& report, Outcome given) {
  Connection& database = steps.database();
  for (const std::string_view sql :
       {"DELETE FROM scopes WHERE run_id = ?", "DELETE FROM early_stops WHERE run_id = ?",
        "DELETE FROM unlisted_errors WHERE run_id = ?"}) {
    database.execute(sql, {run});
  }
  database.execute("REPLACE INTO readings VALUES (?, ?, ?)", {run, parser_version, name_of(given)});

  std::string_view scope;
  for (std::size_t ordinal = 0; ordinal < report.failures.size(); ++ordinal) {
    if (report.failures[ordinal].scope == scope) continue;
    scope = report.failures[ordinal].scope;
    database.execute("INSERT INTO scopes VALUES (?, ?, ?)", {run, ordinal, scope});
    steps.pause();
  }
  std::size_t ordinal = 0;
  for (const EarlyStop& stop : report.early_stops) {
    database.insert_row("early_stops", {{"run_id", run},
                                        {"ordinal", ordinal++},
                                        {"scope", stop.scope},
                                        {"line", stop.line},
                                        {"failure_line", stop.failure_line},
                                        {"planned", stop.planned},
                                        {"not_run", stop.not_run}});
  }
  ordinal = 0;
  for (const UnlistedError& error : report.unlisted_errors) {
    database.insert_row("unlisted_errors", {{"run_id", run},
                                            {"ordinal", ordinal++},
                                            {"line", error.line},
                                            {"text", error.text},
                                            {"confidence", name_of(error.confidence)},
                                            {"test", error.test},
                                            {"times", error.times}});
  }
}

std::vector<EarlyStop> load_early_stops(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT scope, line, failure_line, planned, not_run FROM early_stops
      WHERE run_id = ? ORDER BY ordinal)";
  std::vector<EarlyStop> stops;
  for (Rows row = database.query(sql, {run}); row.next();) {
    stops.push_back({row.text(), row.unsigned_integer(), row.unsigned_integer(),
                     row.unsigned_integer(), row.unsigned_integer()});
  }
  return stops;
}

std::vector<UnlistedError> load_unlisted_errors(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT line, text, confidence, test, times FROM unlisted_errors
      WHERE run_id = ? ORDER BY ordinal)";
  std::vector<UnlistedError> errors;
  for (Rows row = database.query(sql, {run}); row.next();) {
    errors.push_back({row.unsigned_integer(), row.text(),
                      confidence_named(row.bytes()).value_or(Confidence::high), row.text(),
                      row.unsigned_integer()});
  }
  return errors;
}

std::optional<Outcome> load_given_outcome(Connection& database, RowId run) {
  Rows row = database.query("SELECT given_outcome FROM readings WHERE run_id = ?", {run});
  return row.next() ? outcome_named(row.bytes()) : std::nullopt;
}

bool is_outdated(Connection& database, RowId run) {
  return !database.integer("SELECT 1 FROM readings WHERE run_id = ? AND parser_version >= ?",
                           {run, parser_version});
}

std::uint64_t count_outdated_runs(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT (SELECT count(*) FROM runs) - (SELECT count(*) FROM readings WHERE parser_version >= ?))";
  return database.integer(sql, {parser_version}).value();
}

std::vector<RowId> list_outdated_runs(Connection& database, RowId after, std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT id FROM runs r
      WHERE id > ? AND NOT EXISTS (
        SELECT 1 FROM readings WHERE run_id = r.id AND parser_version >= ?)
      ORDER BY id LIMIT ?)";
  return read_ids(database.query(sql, {after, parser_version, limit}));
}

}  // namespace faultline
