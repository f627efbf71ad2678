#include "store/db/slices.h"

#include <fmt/core.h>

#include <algorithm>

#include "store/db/disk_room.h"

namespace faultline {
namespace {

/// A slice lasts this long even if another write waits, since each commit rewrites the same index
/// pages.
constexpr std::chrono::milliseconds shortest_slice(50);
/// A write that arrives just as a slice ends waits for its commit, so a slice stays small.
constexpr std::chrono::milliseconds longest_slice(250);
/// What one row adds to the write-ahead log if it changes a page of its own in four indexes.
constexpr std::uint64_t log_bytes_per_row = std::uint64_t{4} * 16384;
constexpr std::uint64_t min_rows_per_step = 4;

void configure_writer(Connection& writer, std::uint64_t cache_bytes, bool has_foreign_keys) {
  writer.run_script(fmt::format("PRAGMA cache_size = -{}; PRAGMA foreign_keys = {}",
                                cache_bytes / 1024, has_foreign_keys));
}

}  // namespace

Slices::Slices(Store& store, Purpose purpose)
    : Steps(store.require_writer()),
      store_(store),
      purpose_(purpose),
      turn_(store.slices_mutex_),
      writing_(store.writer_mutex_, std::defer_lock) {
  try {
    begin();
  } catch (...) {
    abandon();
    throw;
  }
}

Slices::~Slices() { abandon(); }

void Slices::pause() {
  const auto elapsed = std::chrono::steady_clock::now() - started_;
  const bool is_awaited = elapsed >= shortest_slice && store_.writer_mutex_.has_waiters();
  // SQLite spills changed pages to the log once they fill its cache, whose size `begin` chose.
  const bool is_full = database().pages_spilled() != spilled_at_start_;
  if (!is_awaited && !is_full && elapsed < longest_slice) return;
  commit();
  begin();
}

void Slices::read(const std::function<void(Connection&)>& query) {
  commit();
  query(*Store::Snapshot(store_, {}, Store::HiddenRuns::shown));
  begin();
}

void Slices::begin() {
  writing_.lock();
  store_.end_deferred();
  DiskRoom& disk = *store_.disk_;
  const bool is_cautious = purpose_ == Purpose::remove_cautiously;
  if (is_cautious || (purpose_ == Purpose::remove && disk.is_nearly_full())) disk.lend_reserve();
  if (is_cautious || disk.is_log_too_large()) store_.empty_log();
  if (purpose_ == Purpose::add) disk.require_room();

  // The cache and one more step may each fill a quarter of the room. The other half is for copying
  // them from the log into the database.
  const std::uint64_t share = is_cautious ? DiskRoom::reserve_bytes / 16 : disk.free_bytes() / 4;
  rows_ = std::clamp<std::uint64_t>(share / log_bytes_per_row, min_rows_per_step, max_rows);
  configure_writer(database(), std::min(share, Store::cache_bytes), purpose_ != Purpose::add);
  database().execute("BEGIN IMMEDIATE");
  started_ = std::chrono::steady_clock::now();
  spilled_at_start_ = database().pages_spilled();
}

void Slices::commit() {
  database().execute("COMMIT");
  release_writer();
}

void Slices::release_writer() {
  configure_writer(database(), Store::cache_bytes, /*has_foreign_keys=*/true);
  writing_.unlock();
}

void Slices::abandon() noexcept {
  store_.disk_->end_loan();
  if (!writing_.owns_lock()) return;
  ++store_.rollbacks_;
  try {
    if (database().in_transaction()) database().execute("ROLLBACK");
    release_writer();
  } catch (const std::exception&) {
    return;  // the next write finds the transaction open, and reports it
  }
}

}  // namespace faultline
