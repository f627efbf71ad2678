#include "store/admin/removal.h"

#include "faultline/error.h"
#include "store/admin/message_removal.h"
#include "store/clusters/placement.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

/// Removes those of `tests`, which are all in `block`, that have no result in any run. Returns
/// whether it removed any.
bool remove_unused_in_block(Connection& database, RowId block, std::set<RowId>& tests) {
  constexpr std::string_view sql =
      "SELECT passed, failed, skipped, NULL FROM results WHERE block = ?";
  for (Rows row = database.query(sql, {block}); !tests.empty() && row.next();) {
    for (const StoredResult& result : read_block(row, block)) tests.erase(result.test);
  }
  for (const RowId test : tests) {
    database.execute(R"(
      INSERT INTO test_search (test_search, rowid, key)
      SELECT 'delete', id, key FROM tests WHERE id = ?)",
                     {test});
    database.execute("DELETE FROM tests WHERE id = ?", {test});
  }
  return !tests.empty();
}

}  // namespace

RowId RunRemover::remove(RowId run) {
  const auto project = database_.integer("SELECT project_id FROM runs WHERE id = ?", {run});
  if (!project) throw Error(Error::Code::not_found, "there is no run " + std::to_string(run));
  const auto commit = database_.integer("SELECT commit_id FROM runs WHERE id = ?", {run});

  constexpr std::string_view messages_sql = R"(
      SELECT message_id FROM failures WHERE run_id = ?1
      UNION SELECT message_id FROM candidates WHERE run_id = ?1
      UNION SELECT message_id FROM replaced_messages WHERE run_id = ?1)";
  for (const RowId message : read_ids(database_.query(messages_sql, {run}))) {
    messages_.insert(message);
  }
  for (const StoredResult& result : load_results(database_, run)) {
    tests_by_block_[result.test / tests_per_block].insert(result.test);
  }
  constexpr std::string_view parts_sql = R"(
      SELECT other.id FROM runs own
      CROSS JOIN runs other ON other.commit_id = own.commit_id AND other.job = own.job
      WHERE own.id = ? AND other.id != own.id
        AND coalesce(other.part_of, other.id) = coalesce(own.part_of, own.id)
      ORDER BY other.id)";
  const std::vector<RowId> other_parts = read_ids(database_.query(parts_sql, {run}));

  if (mode_ == Mode::erase) uncount_failures(database_, run);
  database_.execute("DELETE FROM runs WHERE id = ?", {run});
  database_.execute(
      "DELETE FROM commits WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE commit_id = ?1)",
      {commit});
  for (const RowId part : other_parts) {
    database_.execute("UPDATE runs SET part_of = nullif(?, id) WHERE id = ?",
                      {other_parts.front(), part});
    if (mode_ == Mode::erase) count_repeated_failures(part, other_parts.front());
  }
  return *project;
}

void uncount_failures(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT f.basis_id, r.at, count(*), sum(f.inferred)
      FROM runs r CROSS JOIN failures f ON f.run_id = r.id
      WHERE r.id = ? AND f.basis_id AND f.counted GROUP BY f.basis_id)";
  for (Rows row = database.query(sql, {run}); row.next();) {
    const RowId basis = row.integer();
    const Time at = row.time();
    const std::int64_t failures = row.integer();
    const std::int64_t inferred = row.integer();
    count_failures(database, basis, at, -failures, -inferred);
  }
}

void RunRemover::count_repeated_failures(RowId part, RowId first_part) {
  constexpr std::string_view sql = R"(
      UPDATE failures AS f SET counted = 1
      WHERE f.run_id = ?1 AND NOT f.counted AND NOT EXISTS (
        SELECT 1 FROM failures earlier CROSS JOIN runs r ON r.id = earlier.run_id
        WHERE earlier.test_id = f.test_id AND earlier.run_id BETWEEN ?2 AND ?1 - 1
          AND earlier.basis_id AND coalesce(r.part_of, r.id) = ?2)
      RETURNING basis_id, (SELECT at FROM runs WHERE id = ?1), inferred)";
  for (Rows row = database_.query(sql, {part, first_part}); row.next();) {
    const RowId basis = row.integer();
    const Time at = row.time();
    if (basis != 0) {
      count_failures(database_, basis, at, /*failures=*/1, /*inferred=*/row.integer());
    }
  }
}

void RunRemover::finish() {
  std::set<RowId> changed_clusters;
  // The newest message goes first, so that each passes its counts directly to the one that stays.
  for (const RowId message : messages_) {
    if (is_message_in_a_run(database_, message)) continue;
    if (mode_ == Mode::expire) {
      expire_message(database_, message);
    } else if (const auto cluster = erase_message(database_, message)) {
      changed_clusters.insert(*cluster);
    }
  }
  for (const RowId cluster : changed_clusters) refresh_cluster(database_, cluster);

  bool removed_test = false;
  for (auto& [block, tests] : tests_by_block_) {
    removed_test = remove_unused_in_block(database_, block, tests) || removed_test;
  }
  // Until its segments are merged, the search index still holds a deleted name's trigrams.
  if (removed_test && mode_ == Mode::erase) {
    database_.execute("INSERT INTO test_search (test_search) VALUES ('optimize')");
  }
  database_.execute("PRAGMA incremental_vacuum");
}

void remove_unused_tests(Connection& database, std::span<const StoredResult> results) {
  std::map<RowId, std::set<RowId>> tests_by_block;
  for (const StoredResult& result : results) {
    tests_by_block[result.test / tests_per_block].insert(result.test);
  }
  for (auto& [block, tests] : tests_by_block) remove_unused_in_block(database, block, tests);
}

std::optional<OldRun> oldest_run(Connection& database, RowId end) {
  Rows rows =
      database.query("SELECT id, at, failure_count FROM runs WHERE +id < ? ORDER BY at, id", {end});
  if (!rows.next()) return std::nullopt;
  return OldRun{rows.integer(), rows.time(), rows.unsigned_integer(), !rows.next()};
}

std::uint64_t bytes_in_use(Connection& database) {
  return database
      .integer(R"(
      SELECT (page_count - freelist_count) * page_size
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size)")
      .value();
}

}  // namespace faultline
