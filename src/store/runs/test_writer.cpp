#include "store/runs/test_writer.h"

#include <string>
#include <unordered_set>

#include "model/test_names.h"
#include "store/db/id_list.h"
#include "store/db/row_batch.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

/// Returns the test with this key, after giving it `name` if that is the better spelling.
std::optional<RowId> find_and_respell_test(Connection& database, RowId project,
                                           std::string_view name, std::string_view key) {
  RowId id = 0;
  bool has_dotted_name = false;
  {
    Rows row = database.query("SELECT id, name = key FROM tests WHERE project_id = ? AND key = ?",
                              {project, key});
    if (!row.next()) return std::nullopt;
    id = row.integer();
    has_dotted_name = row.flag();
  }
  // pytest's spelling is the one that can be run.
  if (has_dotted_name && name != key) {
    database.execute("UPDATE tests SET name = ? WHERE id = ?", {name, id});
  }
  return id;
}

void intern_some_tests(Connection& database, RowId project, std::span<const std::string_view> names,
                       std::vector<RowId>& ids) {
  const RowId first_new = next_test_id(database);
  RowId next = first_new;
  RowBatch batch(database, "tests");
  std::unordered_set<std::string> new_keys;
  for (const std::string_view name : names) {
    std::string key = test_key(name);
    if (new_keys.contains(key)) batch.flush();
    if (const auto known = find_and_respell_test(database, project, name, key)) {
      ids.push_back(*known);
      continue;
    }
    const std::string& kept = *new_keys.insert(std::move(key)).first;
    batch.add({{"id", next},
               {"project_id", project},
               {"name", name},
               {"key", kept},
               {"leaf", test_leaf(kept)}});
    ids.push_back(next++);
  }
  batch.flush();
  if (next == first_new) return;
  // One statement for all, since the index writes a segment whenever another statement starts.
  database.execute("INSERT INTO test_search (rowid, key) SELECT id, key FROM tests WHERE id >= ?",
                   {first_new});
}

/// Returns those of `tests`, which are of one block, that no run has a result for.
TestSet without_results(Connection& database, RowId block, TestSet tests) {
  constexpr std::string_view sql = "SELECT passed, failed, skipped FROM results WHERE block = ?";
  for (Rows row = database.query(sql, {block}); tests.any() && row.next();) {
    tests &= ~read_test_set(row);
  }
  return tests;
}

/// Has the search index write about `pages` pages of merged segments, or start merging all of them
/// if that is negative. Returns whether there was anything to do.
bool merge_search_pages(Connection& database, std::int64_t pages) {
  const auto count_changes = [&] { return database.integer("SELECT total_changes()").value(); };
  const std::int64_t before = count_changes();
  database.execute("INSERT INTO test_search (test_search, rank) VALUES ('merge', ?)", {pages});
  return count_changes() - before > 1;  // the statement itself counts as one
}

}  // namespace

RowId next_test_id(Connection& database) {
  return database.integer("SELECT max(id) FROM tests").value_or(0) + 1;
}

std::vector<RowId> intern_tests(Steps& steps, RowId project,
                                std::span<const std::string_view> names) {
  std::vector<RowId> ids;
  ids.reserve(names.size());
  steps.for_each_range(names.size(), [&](std::size_t begin, std::size_t end) {
    intern_some_tests(steps.database(), project, names.subspan(begin, end - begin), ids);
  });
  return ids;
}

std::size_t remove_unused_tests(Connection& database, std::span<const RowId> tests) {
  std::vector<RowId> unused;
  for (auto next = tests.begin(); next != tests.end();) {
    const RowId block = *next / tests_per_block;
    TestSet asked;
    for (; next != tests.end() && *next / tests_per_block == block; ++next) {
      asked.set(*next % tests_per_block);
    }
    append_test_ids(block, without_results(database, block, asked), unused);
  }
  if (unused.empty()) return 0;
  const std::string list = json_array_of(unused);
  database.execute(R"(
      INSERT INTO test_search (test_search, rowid, key)
      SELECT 'delete', t.id, t.key FROM json_each(?) CROSS JOIN tests t ON t.id = value)",
                   {list});
  database.execute("DELETE FROM tests WHERE id IN (SELECT value FROM json_each(?))", {list});
  return unused.size();
}

void merge_test_search(Steps& steps) {
  Connection& database = steps.database();
  // With the default of 4, a few segments from uploads meanwhile would end the merge early.
  database.execute("INSERT INTO test_search (test_search, rank) VALUES ('usermerge', 2)");
  constexpr std::int64_t rows_per_page = 128;
  const auto pages = [&] { return 1 + static_cast<std::int64_t>(steps.rows()) / rows_per_page; };
  for (bool has_more = merge_search_pages(database, -pages()); has_more;
       has_more = merge_search_pages(database, pages())) {
    steps.pause();
  }
}

}  // namespace faultline
