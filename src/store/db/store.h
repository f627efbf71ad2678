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

/// The database file. One connection does every write and checkpoint, under a lock that only one
/// process can hold; readers work beside it, in this process or another. Any thread may call.
class Store {
 public:
  using Access = Connection::Access;

  /// A consistent view of the database, for one thread.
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

  /// For writing, creates the file if need be and migrates it. Throws Error, with the file
  /// untouched, if it is not ours, is from a newer release, or has another writer.
  Store(const std::filesystem::path& file, Access access);

  Snapshot read(Deadline deadline = {}) { return {*this, deadline}; }

  bool can_write() const { return writer_ != nullptr; }

  /// Runs `work` atomically, perhaps on another thread, and returns once it is on disk. Writes that
  /// wait together share one fsync. If `work` throws, nothing of it is kept; if a neighbour
  /// throws, `work` is undone and run again.
  void write(const std::function<void(Connection&)>& work);

  /// Moves the write-ahead log into the database and empties it, so that what was deleted leaves
  /// the disk. False if a reader was in the way.
  bool checkpoint();

  /// Changes whenever a write is undone, so that what `work` keeps in memory can be dropped too.
  /// Call it only from `work`.
  std::uint64_t rollbacks() const { return rollbacks_; }

  /// Where temporary files have the same disk as the database.
  std::filesystem::path directory() const { return file_.parent_path(); }

 private:
  struct Write {
    const std::function<void(Connection&)>* work;
    std::exception_ptr error;
    bool is_done = false;
  };

  void commit(const std::vector<Write*>& batch);

  std::filesystem::path file_;
  std::optional<File> lock_;  // closing it drops SQLite's own locks, so it goes last
  std::unique_ptr<Connection> writer_;
  std::mutex writer_mutex_;
  std::uint64_t rollbacks_ = 0;

  std::mutex queue_mutex_;
  std::vector<Write*> queue_;

  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
};

}  // namespace faultline
