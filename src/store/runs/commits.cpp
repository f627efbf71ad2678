#include "store/runs/commits.h"

#include <fmt/core.h>
#include <set>

#include "faultline/error.h"
#include "model/git_names.h"
#include "model/policy.h"

namespace faultline {
namespace {

struct StoredCommit {
  std::string sha;
  TrunkPosition position;
};

/// The commits that a name may stand for: those with exactly that name, or else those that it
/// abbreviates, or else the longest abbreviation of it.
std::vector<StoredCommit> commits_named(Connection& database, const std::string& project,
                                        std::string_view given) {
  const std::string name = clean_commit(given);
  const auto select = [&](std::string_view condition, Connection::Values values) {
    Conditions conditions;
    conditions.add(condition, values);
    conditions.add_if("+project_id = (SELECT id FROM projects WHERE name = ?)", project);
    std::vector<StoredCommit> found;
    for (Rows row = conditions.query(database, "SELECT sha, trunk_order, id FROM commits",
                                     "ORDER BY length(sha) DESC");
         row.next();) {
      StoredCommit commit{row.text(), {row.time(), row.integer()}};
      if (is_same_commit(clean_commit(commit.sha), name)) found.push_back(std::move(commit));
    }
    return found;
  };
  std::vector<StoredCommit> found = select("sha = ?", {name});
  if (!found.empty() || name.size() < shortest_hash) return found;

  // Version 0.2.0 stored a hash in the letter case that it was given in.
  const std::string_view start = clip(name, shortest_hash);
  found = select("((sha >= ? AND sha < ? || 'g') OR (sha >= upper(?) AND sha < upper(?) || 'G'))",
                 {start, start, start, start});
  const auto is_shorter = [&](const StoredCommit& commit) {
    return commit.sha.size() < name.size();
  };
  if (!found.empty() && is_shorter(found.front())) found.resize(1);
  if (!found.empty() && !is_shorter(found.front())) std::erase_if(found, is_shorter);
  return found;
}

std::optional<StoredCommit> the_commit_named(Connection& database, const std::string& project,
                                             std::string_view name) {
  const std::vector<StoredCommit> found = commits_named(database, project, name);
  if (found.empty()) return std::nullopt;
  for (const StoredCommit& other : found) {
    if (is_same_commit(clean_commit(other.sha), clean_commit(found.front().sha))) continue;
    throw Error(Error::Code::conflict,
                fmt::format("the commit '{}' is ambiguous: it may be {} or {}; give more digits",
                            name, found.front().sha, other.sha));
  }
  return found.front();
}

}  // namespace

std::optional<RowId> intern_commit(Connection& database, RowId project, const RunFields& fields,
                                   Time arrival) {
  if (!fields.base.empty()) the_commit_named(database, fields.project, fields.base);
  if (fields.commit.empty()) return std::nullopt;
  std::string sha = fields.commit;
  if (const auto known = the_commit_named(database, fields.project, sha)) {
    if (known->sha.size() < sha.size()) {
      database.execute("UPDATE commits SET sha = ? WHERE id = ?", {sha, known->position.commit});
    } else {
      sha = known->sha;
    }
  }
  constexpr std::string_view sql = R"(
      INSERT INTO commits (project_id, sha, commit_time, earliest_start, first_arrival)
      VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET
        commit_time = coalesce(commit_time, ?3),
        earliest_start = coalesce(min(earliest_start, ?4), earliest_start, ?4)
      RETURNING id)";
  return database.integer(sql, {project, sha, fields.commit_time, fields.started_at, arrival});
}

void remove_commit_if_unused(Connection& database, std::optional<RowId> commit) {
  database.execute(
      "DELETE FROM commits WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE commit_id = ?1)",
      {commit});
}

std::string resolve_commit(Connection& database, const std::string& project,
                           std::string_view name) {
  const auto found = name.empty() ? std::nullopt : the_commit_named(database, project, name);
  return found ? found->sha : std::string(name);
}

std::optional<TrunkPosition> find_commit(Connection& database, const std::string& project,
                                         std::string_view name) {
  const std::vector<StoredCommit> found = commits_named(database, project, name);
  return found.size() == 1 ? std::optional(found.front().position) : std::nullopt;
}

std::vector<ChangeReport> load_change_reports(Connection& database, const std::string& project,
                                              std::int64_t pr) {
  constexpr std::string_view sql = R"(
      SELECT r.id, r.received_at, p.name, k.sha, k.commit_time, r.started_at, r.url, r.job_id,
        r.job, r.platform
      FROM runs r INDEXED BY runs_by_pr
      CROSS JOIN projects p ON p.id = r.project_id
      LEFT JOIN commits k ON k.id = r.commit_id
      WHERE r.pr = ?1 AND ?2 IN ('', p.name))";
  std::vector<ChangeReport> reports;
  for (Rows row = database.query(sql, {pr, project}); row.next();) {
    reports.push_back({row.integer(), row.time(), row.text(), row.text(), row.optional_time(),
                       row.optional_time(), row.text(), row.integer(), row.text(), row.text()});
  }
  return reports;
}

bool is_retired(Connection& database, RowId job, std::string_view commit, Time time) {
  constexpr std::string_view last_run_sql = R"(
      SELECT max((SELECT max(at) FROM runs WHERE job_id = ? AND outcome = column1))
      FROM (VALUES ('passed'), ('failed'), ('unknown')))";
  const Time last_run(std::chrono::seconds(database.integer(last_run_sql, {job}).value_or(0)));
  if (last_run >= time - Policy::retirement) return false;
  constexpr std::string_view other_commit_sql = R"(
      SELECT 1 FROM commits
      WHERE project_id = (SELECT project_id FROM jobs WHERE id = ?) AND trunk_order > ? AND sha != ?)";
  return database.integer(other_commit_sql, {job, last_run, commit}).has_value();
}

}  // namespace faultline
