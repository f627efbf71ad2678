#include "store/admin/purge.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/admin/message_removal.h"
#include "store/clusters/placement.h"
#include "store/runs/commits.h"
#include "store/runs/hidden_runs.h"
#include "store/runs/jobs.h"
#include "store/runs/results.h"
#include "store/runs/test_writer.h"

namespace faultline {
namespace {

class Purge {
 public:
  Purge(Steps& steps, std::vector<HiddenRun> runs)
      : steps_(steps), database_(steps.database()), runs_(std::move(runs)) {}

  /// Each stage may be repeated, and leaves nothing that points to what a later one deletes.
  void run() {
    const HiddenRun& first = runs_.front();
    subtract_hidden_sizes();
    if (first.first_remaining_part) count_repeated_failures(*first.first_remaining_part);
    for (const HiddenRun& run : runs_) {
      delete_failures(run);
      delete_other_rows(run);
    }
    for (const HiddenRun& run : runs_) delete_results(run.id);
    if (first.reason == HiddenRun::Reason::storing) check_new_rows(first);

    const bool erases = first.reason != HiddenRun::Reason::expired;
    remove_checked_messages(steps_, erases ? MessageRemoval::erase : MessageRemoval::expire);
    if (erases && database_.integer("SELECT 1 FROM hidden_runs WHERE has_removed_tests")) {
      merge_test_search(steps_);
    }
    for (const HiddenRun& run : runs_) delete_run(run.id);
  }

 private:
  void subtract_hidden_sizes() {
    while (const auto first = database_.integer("SELECT min(cluster_id) FROM hidden_sizes")) {
      const RowId end = *first + static_cast<RowId>(steps_.rows());
      database_.execute(R"(
      UPDATE clusters
      SET failures = clusters.failures - h.failures, inferred = clusters.inferred - h.inferred
      FROM hidden_sizes h WHERE h.cluster_id < ? AND clusters.id = h.cluster_id)",
                        {end});
      database_.execute("DELETE FROM hidden_sizes WHERE cluster_id < ?", {end});
      steps_.pause();
    }
  }

  /// Counts the failures in the rest of a try that were left uncounted because the erased run had
  /// them too.
  void count_repeated_failures(RowId first_part) {
    constexpr std::string_view parts_sql = R"(
      SELECT other.id, other.at, other.failure_count FROM runs first
      CROSS JOIN runs other ON other.commit_id = first.commit_id AND other.job = first.job
      WHERE first.id = ?1 AND coalesce(other.part_of, other.id) = ?1)";
    constexpr std::string_view count_sql = R"(
      UPDATE failures AS f SET counted = 1
      WHERE f.run_id = ?1 AND f.ordinal >= ?3 AND f.ordinal < ?4 AND NOT f.counted AND NOT EXISTS (
        SELECT 1 FROM failures earlier CROSS JOIN runs r ON r.id = earlier.run_id
        WHERE earlier.test_id = f.test_id AND earlier.run_id BETWEEN ?2 AND ?1 - 1
          AND earlier.basis_id AND coalesce(r.part_of, r.id) = ?2)
      RETURNING basis_id, inferred)";
    struct Part {
      RowId id;
      Time at;
      std::uint64_t failures;
    };
    std::vector<Part> parts;
    for (Rows row = database_.query(parts_sql, {first_part}); row.next();) {
      parts.push_back({row.integer(), row.time(), row.unsigned_integer()});
    }
    for (const Part& part : parts) {
      steps_.for_each_range(part.failures, [&](std::size_t begin, std::size_t end) {
        for (Rows row = database_.query(count_sql, {part.id, first_part, begin, end});
             row.next();) {
          const RowId basis = row.integer();
          if (basis != 0) count_failures(database_, basis, part.at, /*failures=*/1, row.integer());
        }
      });
    }
  }

  void delete_failures(const HiddenRun& run) {
    constexpr std::string_view uncount_sql = R"(
      INSERT INTO daily_counts
      SELECT basis_id, ?3, -1, -inferred FROM failures
      WHERE run_id = ?1 AND ordinal < ?2 AND counted AND basis_id
      ON CONFLICT DO UPDATE SET
        failures = failures + excluded.failures, inferred = inferred + excluded.inferred)";
    constexpr std::string_view check_sql = R"(
      INSERT OR IGNORE INTO messages_to_check
      SELECT message_id FROM failures WHERE run_id = ? AND ordinal < ?)";
    while (const auto first =
               database_.integer("SELECT min(ordinal) FROM failures WHERE run_id = ?", {run.id})) {
      const std::int64_t end = *first + static_cast<std::int64_t>(steps_.rows());
      if (run.day) database_.execute(uncount_sql, {run.id, end, run.day});
      if (owns_messages(run)) database_.execute(check_sql, {run.id, end});
      database_.execute("DELETE FROM failures WHERE run_id = ? AND ordinal < ?", {run.id, end});
      steps_.pause();
    }
  }

  /// An abandoned run must leave the messages that were there before it, even those that no other
  /// run has: they are the examples that expired runs left.
  static bool owns_messages(const HiddenRun& run) {
    return run.reason != HiddenRun::Reason::storing;
  }

  /// Deletes from the tables that point to messages, or may hold too much for `delete_run`.
  void delete_other_rows(const HiddenRun& run) {
    if (owns_messages(run)) {
      database_.execute(R"(
      INSERT OR IGNORE INTO messages_to_check
      SELECT message_id FROM candidates WHERE run_id = ?1
      UNION ALL SELECT message_id FROM replaced_messages WHERE run_id = ?1)",
                        {run.id});
    }
    database_.execute("DELETE FROM candidates WHERE run_id = ?", {run.id});
    delete_in_steps("replaced_messages", "run_id, message_id", "run_id", run.id);
    delete_in_steps("flakes", "run_id, ordinal", "passed_run_id", run.id);
    delete_in_steps("scopes", "run_id, first_ordinal", "run_id", run.id);
    constexpr std::string_view frame_sql = R"(
      DELETE FROM log_frames WHERE rowid = (SELECT rowid FROM log_frames WHERE run_id = ?)
      RETURNING 1)";
    while (database_.integer(frame_sql, {run.id})) steps_.pause();
  }

  /// Deletes the rows in which `column` is `run`. `key` lists the columns of the primary key.
  void delete_in_steps(std::string_view table, std::string_view key, std::string_view column,
                       RowId run) {
    const std::string sql = concat({"DELETE FROM ", table, " WHERE (", key, ") IN (SELECT ", key,
                                    " FROM ", table, " WHERE ", column, " = ? LIMIT ?)"});
    for (;; steps_.pause()) {
      database_.execute(sql, {run, steps_.rows()});
      if (database_.integer("SELECT changes()") == 0) return;
    }
  }

  void delete_results(RowId run) {
    constexpr std::string_view sql = R"(
      DELETE FROM results WHERE (block, at, run_id) IN (
        SELECT block, at, run_id FROM results WHERE run_id = ? LIMIT ?)
      RETURNING block, passed, failed, skipped)";
    for (;; steps_.pause()) {
      std::vector<RowId> tests;
      const std::size_t blocks = 1 + steps_.rows() / tests_per_block;
      for (Rows row = database_.query(sql, {run, blocks}); row.next();) {
        const RowId block = row.integer();
        append_test_ids(block, read_test_set(row), tests);
      }
      if (tests.empty()) return;
      std::ranges::sort(tests);
      remove_tests(tests);
    }
  }

  /// Finds the tests and messages that were added for abandoned runs, some of which may have had no
  /// failure or result yet.
  void check_new_rows(const HiddenRun& first) {
    for (RowId next = first.first_new_test.value();; steps_.pause()) {
      const std::vector<RowId> tests = read_ids(database_.query(
          "SELECT id FROM tests WHERE id >= ? ORDER BY id LIMIT ?", {next, steps_.rows()}));
      if (tests.empty()) break;
      next = tests.back() + 1;
      remove_tests(tests);
    }
    database_.execute(
        "INSERT OR IGNORE INTO messages_to_check SELECT id FROM messages WHERE id >= ?",
        {first.first_new_message});
  }

  void remove_tests(std::span<const RowId> tests) {
    const std::size_t removed = remove_unused_tests(database_, tests);
    if (removed == 0) return;
    database_.execute("UPDATE hidden_runs SET has_removed_tests = 1 WHERE id = ?",
                      {runs_.front().id});
    merge_search_if_mostly_removed(removed);
  }

  /// The search index measures a step of merging by what it writes. If nearly all its names were
  /// removed first, it would write nothing, and so do the whole merge in one step.
  void merge_search_if_mostly_removed(std::size_t removed) {
    constexpr std::int64_t min_removed = 4096;
    constexpr std::int64_t removed_per_remaining = 8;
    removed_since_merge_ += static_cast<std::int64_t>(removed);
    if (removed_since_merge_ < min_removed) return;
    if (!tests_at_last_merge_) {
      tests_at_last_merge_ =
          database_.integer("SELECT count(*) FROM tests").value() + removed_since_merge_;
    }
    const std::int64_t remaining = *tests_at_last_merge_ - removed_since_merge_;
    if (removed_since_merge_ < remaining * removed_per_remaining) return;
    merge_test_search(steps_);
    tests_at_last_merge_ = remaining;
    removed_since_merge_ = 0;
  }

  /// The other tables' rows go with it, by their foreign keys.
  void delete_run(RowId run) {
    const auto commit = database_.integer("SELECT commit_id FROM runs WHERE id = ?", {run});
    const auto job = database_.integer("SELECT job_id FROM runs WHERE id = ?", {run});
    const bool is_erased = runs_.front().reason == HiddenRun::Reason::erased;
    // Known noise is a cache. Where this run may be in it, it is learnt again if it is needed.
    database_.execute(R"(
      DELETE FROM noise
      WHERE job_id = (SELECT job_id FROM runs WHERE id = ?1 AND outcome = 'passed')
        AND (?2 OR newest_run_id = ?1
          OR NOT EXISTS (SELECT 1 FROM runs WHERE id = newest_run_id)))",
                      {run, is_erased});
    database_.execute("DELETE FROM runs WHERE id = ?", {run});
    remove_commit_if_unused(database_, commit);
    if (is_erased && job) remove_job_if_unused(database_, *job);
    steps_.pause();
  }

  Steps& steps_;
  Connection& database_;
  /// Never empty, and all are hidden for one reason.
  std::vector<HiddenRun> runs_;
  std::int64_t removed_since_merge_ = 0;
  /// Counted only once many have been removed.
  std::optional<std::int64_t> tests_at_last_merge_;
};

}  // namespace

std::set<RowId> purge_hidden_runs(Steps& steps) {
  Connection& database = steps.database();
  std::vector<HiddenRun> runs = load_hidden_runs(database);
  if (runs.empty()) {
    // An erasure that was stopped before it hid its run may have left some.
    if (has_unfinished_work(database)) database.execute("DELETE FROM hidden_sizes");
    return {};
  }
  const std::vector<RowId> projects = read_ids(database.query(R"(
      SELECT r.project_id FROM hidden_runs h CROSS JOIN runs r ON r.id = h.id
      WHERE h.reason != 'expired')"));
  Purge(steps, std::move(runs)).run();
  return {projects.begin(), projects.end()};
}

bool has_unfinished_work(Connection& database) {
  return database.integer("SELECT 1 FROM hidden_runs UNION ALL SELECT 1 FROM hidden_sizes")
      .has_value();
}

void release_free_pages(Steps& steps) {
  Connection& database = steps.database();
  // Uploads meanwhile may use some, and vacuuming an empty list does nothing.
  constexpr std::int64_t pages_per_step = 8;
  const std::string sql = "PRAGMA incremental_vacuum(" + std::to_string(pages_per_step) + ")";
  for (std::int64_t pages = database.integer("PRAGMA freelist_count").value(); pages > 0;
       pages -= pages_per_step) {
    database.execute(sql);
    steps.pause();
  }
}

}  // namespace faultline
