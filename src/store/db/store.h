#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/file.h"
#include "store/db/connection.h"

namespace faultline {

/// The database file. One connection does every write and checkpoint, under a file lock that only
/// one process can hold; readers work beside it, in this process or another. Thread-safe.
class Store {
 public:
  using Access = Connection::Access;

  /// A read transaction: a consistent view of the database, for one thread. It borrows a connection
  /// from the store, and must not outlive the store.
  class Snapshot {
   public:
    Snapshot(Store& store, Deadline deadline);
    ~Snapshot();
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    Connection& operator*() const { return *connection_; }

   private:
    Store& store_;
    std::unique_ptr<Connection> connection_;
  };

  /// Opens the database. For writing, creates the file if need be and migrates it. Throws Error,
  /// with the file untouched, if it is not a faultline database, is from a newer release, or
  /// already has a writer.
  Store(const std::filesystem::path& file, Access access);

  Snapshot read(Deadline deadline = {}) { return {*this, deadline}; }

  bool can_write() const { return writer_ != nullptr; }

  /// Runs `work` atomically, perhaps on another thread, and returns once it is on disk. Writes that
  /// wait together share one fsync. If `work` throws, nothing of it is kept; if a neighbour
  /// throws, `work` is undone and run again.
  void write(const std::function<void(Connection&)>& work);

  /// Moves the write-ahead log into the database and empties it, so that deleted data leaves the
  /// disk. Returns false if a reader prevented that.
  bool checkpoint();

  /// Counts the transactions that were rolled back. Code that caches what it wrote must drop its
  /// cache when this changes. Call it only from the `work` of a `write`.
  std::uint64_t rollbacks() const { return rollbacks_; }

  /// The database's directory. Temporary files go here, so that they are on the same disk.
  std::filesystem::path directory() const { return file_.parent_path(); }

 private:
  /// A call of `write` that is waiting to be committed. It lives on the caller's stack.
  struct Write {
    const std::function<void(Connection&)>* work;
    std::exception_ptr error;
    bool is_done = false;
  };

  void commit(const std::vector<Write*>& batch);

  std::filesystem::path file_;
  /// Holds the writer's file lock; absent for a reader. Closing it also drops SQLite's own locks on
  /// the file, so it is declared before the connections and destroyed after them.
  std::optional<File> lock_;
  /// Null if the database is open only for reading.
  std::unique_ptr<Connection> writer_;
  /// Guards the use of `*writer_`, `rollbacks_`, and the `error` and `is_done` of every Write.
  std::mutex writer_mutex_;
  std::uint64_t rollbacks_ = 0;

  /// Guards `queue_`. It may be taken while `writer_mutex_` is held, never the other way round.
  std::mutex queue_mutex_;
  std::vector<Write*> queue_;

  /// Guards `idle_readers_`, the connections that no Snapshot is using.
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
};

}  // namespace faultline
