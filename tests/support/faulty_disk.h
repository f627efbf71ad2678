#pragma once

#include <sqlite3.h>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace faultline {

/// SQLite's default VFS for as long as it lives. It passes everything on to the real one, but can
/// fail an operation, and knows what a power cut would leave. Writes must come one at a time.
class FaultyDisk {
 public:
  FaultyDisk();
  ~FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  /// Called before each write, truncation and sync. It returns SQLITE_OK, or the error to give.
  std::function<int()> before_operation = [] { return SQLITE_OK; };

  /// Puts in `folder` all that has been synced, and each later change that `survives` picks.
  void cut_power(const std::filesystem::path& folder, const std::function<bool()>& survives) const;

 private:
  struct Change {
    std::size_t offset;
    /// Empty for a truncation at `offset`.
    std::string bytes;

    void apply_to(std::string& content) const;
  };
  struct Image {
    std::string synced;
    std::vector<Change> unsynced;
  };

  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags,
                  int* given_flags);
  static int remove(sqlite3_vfs* vfs, const char* name, int syncs_folder);
  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset);
  static int truncate(sqlite3_file* file, sqlite3_int64 size);
  static int sync(sqlite3_file* file, int flags);

  /// The real methods with three replaced. SQLite gives different files different real ones.
  struct Methods {
    sqlite3_io_methods replaced;
    const sqlite3_io_methods* real;
    Image* image;
  };
  static const Methods& methods_of(const sqlite3_file* file);

  static inline FaultyDisk* installed = nullptr;  // a VFS has no room for our own pointer
  sqlite3_vfs* real_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *real_;
  std::map<std::string, Image> images_;
  std::deque<Methods> methods_;
};

}  // namespace faultline
