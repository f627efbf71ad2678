#include "store/db/hidden_run_filter.h"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/pattern.h"

namespace faultline {
namespace {

/// For each filtered table, the query of its view. The table is called `t`, and `{}` is where an
/// INDEXED BY clause may go.
using ViewQueries = std::map<std::string, std::string>;

std::vector<std::string> read_names(Rows rows) {
  std::vector<std::string> names;
  while (rows.next()) names.push_back(rows.text());
  return names;
}

std::string is_visible_run(std::string_view id) {
  return concat({id, " NOT IN (SELECT id FROM main.hidden_runs)"});
}

std::string rows_where(std::string_view table, std::string_view condition) {
  return concat({"SELECT * FROM main.", table, " t {} WHERE ", condition});
}

/// The condition that a visible run has a result for the test `t`.
std::string has_visible_result() {
  // SQL has no function for a byte's value, but its position among all bytes gives it.
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += fmt::format("{:02x}", byte);
  std::string union_of_sets;
  for (const std::string_view set : {"passed", "failed", "skipped"}) {
    extend(union_of_sets, " | ",
           fmt::format("coalesce(instr(x'{}', substr(x.{}, t.id % 256 / 8 + 1, 1)) - 1, 0)",
                       all_bytes, set));
  }
  return fmt::format(R"(EXISTS (
      SELECT 1 FROM main.results x
      WHERE x.block = t.id / 256 AND {} AND ({}) >> (t.id % 8) & 1))",
                     is_visible_run("x.run_id"), union_of_sets);
}

/// A daily count includes exactly those failures of hidden runs that are in the table just now.
std::string visible_daily_counts() {
  constexpr std::string_view hidden_failures = R"(
      FROM main.failures f INDEXED BY failures_by_basis
      CROSS JOIN main.hidden_runs h ON h.id = f.run_id
      WHERE f.basis_id = t.message_id AND f.counted AND h.day = t.day
        AND f.run_id BETWEEN (SELECT min(id) FROM main.hidden_runs)
                         AND (SELECT max(id) FROM main.hidden_runs))";
  return fmt::format(R"(
      SELECT message_id, day, t.failures - (SELECT count(*) {0}) AS failures,
        t.inferred - (SELECT count(*) {0} AND f.inferred) AS inferred
      FROM main.daily_counts t {{}} WHERE t.failures > (SELECT count(*) {0}))",
                     hidden_failures);
}

std::string visible_clusters(Connection& reader) {
  constexpr std::string_view hidden_size =
      "FROM main.hidden_sizes h WHERE h.cluster_id = t.id AND EXISTS (SELECT 1 FROM hidden_runs)";
  std::string columns;
  for (const std::string& name :
       read_names(reader.query("SELECT name FROM pragma_table_info('clusters', 'main')"))) {
    std::string value = name;
    if (name == "failures" || name == "inferred") {
      value = fmt::format("t.{0} - coalesce((SELECT h.{0} {1}), 0)", name, hidden_size);
    } else if (name == "title") {
      value = fmt::format("coalesce((SELECT h.former_title {}), t.title)", hidden_size);
    }
    extend(columns, ", ", concat({value, " AS ", name}));
  }
  return concat({"SELECT ", columns, " FROM main.clusters t {}"});
}

ViewQueries view_queries(Connection& reader) {
  ViewQueries views;
  constexpr std::string_view tables_of_runs = R"(
      SELECT t.name FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
      WHERE t.type = 'table' AND c.name = 'run_id')";
  for (const std::string& table : read_names(reader.query(tables_of_runs))) {
    views[table] = rows_where(table, is_visible_run("run_id"));
  }
  views["runs"] = rows_where("runs", is_visible_run("id"));
  views["flakes"] += " AND " + is_visible_run("passed_run_id");
  views["commits"] = rows_where(
      "commits", fmt::format("EXISTS (SELECT 1 FROM main.runs r WHERE r.commit_id = t.id AND {})",
                             is_visible_run("r.id")));
  views["tests"] = rows_where("tests", has_visible_result());
  views["daily_counts"] = visible_daily_counts();
  views["clusters"] = visible_clusters(reader);
  return views;
}

void create_view(Connection& reader, std::string_view name, std::string_view query,
                 std::string_view index_clause) {
  reader.run_script(
      concat({"CREATE TEMP VIEW ", name, " AS ", replace_all(query, "{}", index_clause)}));
}

}  // namespace

bool has_hidden_runs(Connection& database) {
  return database.integer("SELECT 1 FROM hidden_runs").has_value();
}

void filter_out_hidden_runs(Connection& reader) {
  reader.run_script("PRAGMA temp_store = MEMORY");
  constexpr std::string_view indexes_sql =
      "SELECT name FROM main.sqlite_schema WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL";
  std::string tables;
  for (const auto& [table, query] : view_queries(reader)) {
    create_view(reader, table, query, "");
    for (const std::string& index : read_names(reader.query(indexes_sql, {table}))) {
      create_view(reader, "via_" + index, query, "INDEXED BY " + index);
    }
    extend(tables, "|", table);
  }
  // A view cannot be given an index, so such a query is sent to the view that uses that index.
  const auto unnamed =
      std::make_shared<Pattern>(concat({R"(\b()", tables, R"()\s+INDEXED BY (\w+))"}));
  const auto named = std::make_shared<Pattern>(
      concat({R"(\b(?:)", tables, R"()\s+(?:AS\s+)?(\w+)\s+INDEXED BY (\w+))"}));
  reader.rewrite_statements([unnamed, named](std::string& sql) {
    unnamed->replace(sql, R"(via_\2 \1)");
    named->replace(sql, R"(via_\2 \1)");
  });
}

}  // namespace faultline
