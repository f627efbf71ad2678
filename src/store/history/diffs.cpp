#include "store/history/diffs.h"

#include <fmt/core.h>

#include "faultline/error.h"
#include "model/git_names.h"
#include "store/runs/commits.h"

namespace faultline {
namespace {

std::string encode_edits(std::span<const LineEdit> edits) {
  std::string text;
  for (const LineEdit& edit : edits) {
    text += fmt::format("{} {} {}\n", edit.line, edit.added, edit.removed);
  }
  return text;
}

std::vector<LineEdit> decode_edits(std::string_view text) {
  const auto take = [&](std::string_view separator) {
    return to_number<std::uint32_t>(consume_until(text, separator)).value_or(0);
  };
  std::vector<LineEdit> edits;
  while (!text.empty()) edits.push_back({take(" "), take(" "), take("\n")});
  return edits;
}

/// Returns the rows of the range's diffs, newest first; or none, unless all are stored.
std::vector<RowId> find_diff_rows(Connection& database, const std::string& project,
                                  const CommitRange& range) {
  // The runs may know a commit by an abbreviation of its hash.
  constexpr std::string_view sql = R"(
      SELECT id, parent FROM diffs
      WHERE project_id = (SELECT id FROM projects WHERE name = ?1) AND is_pull_request = ?2
        AND sha >= ?3 AND sha < ?3 || 'g'
      ORDER BY id DESC)";
  if (!is_commit_hash(range.head)) return {};
  std::vector<RowId> rows;
  std::string commit = range.head;
  while (rows.size() < (range.is_pull_request ? 1 : CommitRange::max_commits)) {
    Rows row = database.query(sql, {project, range.is_pull_request, commit});
    if (!row.next()) break;
    rows.push_back(row.integer());
    commit = row.text();
    // What a pull request changed is the same on whichever base it is tested.
    if (range.is_pull_request || is_same_commit(commit, range.base)) return rows;
  }
  return {};
}

CommitDiff load_diff(Connection& database, RowId id) {
  Rows row = database.query("SELECT sha, parent, author, subject FROM diffs WHERE id = ?", {id});
  row.next();
  CommitDiff diff{row.text(), row.text(), row.text(), row.text()};
  for (Rows file = database.query(
           "SELECT path, definitions, edits FROM diff_files WHERE diff_id = ?", {id});
       file.next();) {
    FileDiff& loaded = diff.files.emplace_back(FileDiff{.path = file.text()});
    for (const std::string_view name : split(file.bytes(), "\n")) loaded.definitions.emplace(name);
    loaded.edits = decode_edits(file.bytes());
  }
  return diff;
}

}  // namespace

void save_diffs(Connection& database, const std::string& project, const CommitRange& range,
                std::span<const CommitDiff> diffs) {
  const std::optional<TrunkPosition> head = find_commit(database, project, range.head);
  if (!head) {
    throw Error(Error::Code::not_found,
                fmt::format("the project '{}' has no run at {}", project, range.head));
  }
  const auto project_row =
      database.integer("SELECT project_id FROM commits WHERE id = ?", {head->commit});
  for (const CommitDiff& diff : diffs) {
    // A copy that came with another range stays, so that neither range can lose it.
    database.execute("DELETE FROM diffs WHERE head_id = ? AND is_pull_request = ? AND sha = ?",
                     {head->commit, range.is_pull_request, diff.commit});
    const RowId id = database.insert_row("diffs", {{"project_id", project_row},
                                                   {"head_id", head->commit},
                                                   {"is_pull_request", range.is_pull_request},
                                                   {"sha", diff.commit},
                                                   {"parent", diff.parent},
                                                   {"author", diff.author},
                                                   {"subject", diff.subject}});
    for (const FileDiff& file : diff.files) {
      database.execute("INSERT OR REPLACE INTO diff_files VALUES (?, ?, ?, ?)",
                       {id, file.path, joined(file.definitions, "\n"), encode_edits(file.edits)});
    }
  }
}

bool has_diffs(Connection& database, const std::string& project, const CommitRange& range) {
  return !find_diff_rows(database, project, range).empty();
}

std::vector<CommitDiff> load_diffs(Connection& database, const std::string& project,
                                   const CommitRange& range) {
  const std::vector<RowId> rows = find_diff_rows(database, project, range);
  std::vector<CommitDiff> diffs;
  diffs.reserve(rows.size());
  for (const RowId row : rows) diffs.push_back(load_diff(database, row));
  return diffs;
}

}  // namespace faultline
