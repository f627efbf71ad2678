#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/file.h"
#include "store/db/connection.h"
#include "store/db/fair_mutex.h"

namespace faultline {

class DiskRoom;

/// The database file. One connection does every write and checkpoint, under a file lock that only
/// one process can hold; readers work beside it, in this process or another. Thread-safe.
class Store {
 public:
  using Access = Connection::Access;
  /// Whether a reader sees the runs that are half stored or half removed.
  enum class HiddenRuns : std::uint8_t { filtered_out, shown };

  /// A read transaction: a consistent view of the database, for one thread. It borrows a connection
  /// from the store, and must not outlive the store.
  class Snapshot {
   public:
    Snapshot(Store& store, Deadline deadline, HiddenRuns hidden = HiddenRuns::filtered_out);
    ~Snapshot();
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    Connection& operator*() const { return *connection_; }

   private:
    void begin();
    void end();

    Store& store_;
    /// Filtering costs time, so it is done only while some run is hidden.
    bool is_filtered_ = false;
    std::unique_ptr<Connection> connection_;
  };

  /// Opens the database. For writing, creates the file if need be and migrates it. Throws Error,
  /// with the file untouched, if it is not a faultline database, is from a newer release, or
  /// already has a writer.
  Store(const std::filesystem::path& file, Access access);
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  Snapshot read(Deadline deadline = {}) { return {*this, deadline}; }

  bool can_write() const { return writer_ != nullptr; }

  /// Runs `work` atomically, perhaps on another thread, and returns once it is on disk. Writes that
  /// wait together share one fsync. If `work` throws, nothing of it is kept; if a neighbour
  /// throws, `work` is undone and run again.
  void write(const std::function<void(Connection&)>& work);

  /// Runs `work` in a transaction that stays open for more, which saves writing the same pages
  /// again and again. No Snapshot sees it until `commit_deferred` or another kind of write commits
  /// it. If `work` or that commit fails, all the deferred work is lost, and these two functions
  /// throw the same error ever after.
  void write_deferred(const std::function<void(Connection&)>& work);
  void commit_deferred();
  /// How many times deferred work has been committed.
  std::uint64_t deferred_commits() const { return deferred_commits_; }

  /// Returns a lock that keeps any Slices from running. Hold it around a `write` that removes rows
  /// whose ids a Slices may remember.
  std::unique_lock<FairMutex> exclude_slices() { return std::unique_lock(slices_mutex_); }

  /// Call this before a write that adds much. Throws Error if the disk has no room beside its
  /// reserve, and otherwise returns how many bytes are free.
  std::uint64_t require_room();

  /// Moves the write-ahead log into the database and empties it, so that deleted data leaves the
  /// disk. Returns false if a reader prevented that.
  bool checkpoint();

  /// Counts the transactions that were rolled back. Code that caches what it wrote must drop its
  /// cache when this changes. Call it only from the `work` of a `write`.
  std::uint64_t rollbacks() const { return rollbacks_; }

  /// The database's directory. Temporary files go here, so that they are on the same disk.
  std::filesystem::path directory() const { return file_.parent_path(); }

 private:
  friend class Slices;

  /// The size of the writer's page cache.
  static constexpr std::uint64_t cache_bytes = std::uint64_t{32} << 20U;

  /// A call of `write` that is waiting to be committed. It lives on the caller's stack.
  struct Write {
    const std::function<void(Connection&)>* work;
    std::exception_ptr error;
    bool is_done = false;
  };

  /// Throws Error if the database is open only for reading.
  Connection& require_writer();
  /// Does `checkpoint` for a caller that holds `writer_mutex_`.
  bool empty_log();
  void commit(const std::vector<Write*>& batch);
  /// Commits the deferred work, if there is any, for a caller that holds `writer_mutex_`.
  void end_deferred();
  /// Call it while handling the exception that loses the deferred work.
  void abandon_deferred();

  std::filesystem::path file_;
  /// Holds the writer's file lock; absent for a reader. Closing it also drops SQLite's own locks on
  /// the file, so it is declared before the connections and destroyed after them.
  std::optional<File> lock_;
  /// These two are null if the database is open only for reading.
  std::unique_ptr<DiskRoom> disk_;
  std::unique_ptr<Connection> writer_;
  /// Held for the life of a Slices. It is taken before `writer_mutex_`, and guards no member.
  FairMutex slices_mutex_;
  /// Guards the use of `*writer_`, the next three members, and the `error` and `is_done` of every
  /// Write.
  FairMutex writer_mutex_;
  std::uint64_t rollbacks_ = 0;
  bool has_deferred_ = false;
  std::exception_ptr deferred_error_;
  std::atomic<std::uint64_t> deferred_commits_ = 0;

  /// Guards `queue_`. It may be taken while `writer_mutex_` is held, never the other way round.
  std::mutex queue_mutex_;
  std::vector<Write*> queue_;

  /// Guards the two lists of connections that no Snapshot is using.
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
  std::vector<std::unique_ptr<Connection>> idle_filtered_readers_;
};

}  // namespace faultline
