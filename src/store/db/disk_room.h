#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>

namespace faultline {

/// The room on a database's disk. Removing runs needs room too, so some is held in reserve, as a
/// file beside the database that nothing else on the disk can grow into. Thread-safe.
class DiskRoom {
 public:
  static constexpr std::uint64_t reserve_bytes = std::uint64_t{16} << 20U;

  /// Gives up the reserve if the disk is too full to open the database with it.
  explicit DiskRoom(const std::filesystem::path& database);

  /// The room that is left, without the reserve.
  std::uint64_t free_bytes() const;
  bool is_nearly_full() const { return free_bytes() < reserve_bytes; }
  /// Whether the write-ahead log should be emptied now, while its pages still fit on the disk
  /// twice.
  bool is_log_too_large() const;

  /// Takes the reserve if it is missing. Returns false if there is no room for it, or it is lent.
  bool keep_reserve();
  /// Throws Error unless the reserve is kept, and there is room for an upload beside it.
  void require_room();

  /// Frees the reserve for a removal. It cannot be taken again before `end_loan`.
  void lend_reserve();
  void end_loan();

 private:
  std::filesystem::path log_;
  std::filesystem::path reserve_;
  /// Guards `is_lent_` and the size of the file `reserve_`.
  std::mutex mutex_;
  bool is_lent_ = false;
};

}  // namespace faultline
