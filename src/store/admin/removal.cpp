#include "store/admin/removal.h"

#include <span>
#include <vector>

#include "store/clusters/placement.h"
#include "store/db/row_batch.h"
#include "store/db/slices.h"
#include "store/runs/commits.h"
#include "store/runs/hidden_runs.h"
#include "store/runs/runs.h"

namespace faultline {
namespace {

/// Takes the run out of its commit and its try, and frees its identity for another upload, so that
/// no write finds it any more. Returns the first run of the try that remains.
std::optional<RowId> detach_run(Connection& database, RowId run) {
  constexpr std::string_view parts_sql = R"(
      SELECT other.id FROM runs own
      CROSS JOIN runs other ON other.commit_id = own.commit_id AND other.job = own.job
      WHERE own.id = ? AND other.id != own.id
        AND coalesce(other.part_of, other.id) = coalesce(own.part_of, own.id)
      ORDER BY other.id)";
  const std::vector<RowId> other_parts = read_ids(database.query(parts_sql, {run}));
  const auto commit = database.integer("SELECT commit_id FROM runs WHERE id = ?", {run});
  database.execute(
      "UPDATE runs SET identity = 'removed ' || id, commit_id = NULL, part_of = NULL WHERE id = ?",
      {run});
  remove_commit_if_unused(database, commit);
  for (const RowId part : other_parts) {
    database.execute("UPDATE runs SET part_of = nullif(?, id) WHERE id = ?",
                     {other_parts.front(), part});
  }
  return other_parts.empty() ? std::nullopt : std::optional(other_parts.front());
}

/// Records the run's share of each cluster's size, which readers subtract once it is hidden.
void write_hidden_sizes(Slices& slices, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT s.cluster_id, count(*), sum(f.inferred)
      FROM failures f
      CROSS JOIN messages m ON m.id = f.basis_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      WHERE f.run_id = ? AND f.counted GROUP BY s.cluster_id)";
  struct Share {
    RowId cluster;
    std::int64_t failures;
    std::int64_t inferred;
  };
  std::vector<Share> shares;
  slices.read([&](Connection& database) {
    for (Rows row = database.query(sql, {run}); row.next();) {
      shares.push_back({row.integer(), row.integer(), row.integer()});
    }
  });
  slices.for_each_range(shares.size(), [&](std::size_t begin, std::size_t end) {
    RowBatch batch(slices.database(), "hidden_sizes");
    for (const Share& share : std::span(shares).subspan(begin, end - begin)) {
      batch.add({{"cluster_id", share.cluster},
                 {"failures", share.failures},
                 {"inferred", share.inferred}});
    }
    batch.flush();
  });
}

}  // namespace

void hide_expired_run(Connection& database, RowId run) {
  detach_run(database, run);
  hide_run(database, {.id = run, .reason = HiddenRun::Reason::expired});
}

void hide_erased_run(Slices& slices, RowId run) {
  Connection& database = slices.database();
  const Time at = load_heading(database, run).at;
  write_hidden_sizes(slices, run);
  hide_run(database, {.id = run,
                      .reason = HiddenRun::Reason::erased,
                      .day = day_number(at),
                      .first_remaining_part = detach_run(database, run)});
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
