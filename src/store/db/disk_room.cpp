#include "store/db/disk_room.h"

#include <fcntl.h>

#include <system_error>

#include "base/file.h"
#include "faultline/error.h"

namespace faultline {
namespace {

/// With less than this, not even a small transaction is sure to fit.
constexpr std::uint64_t least_useful_room = std::uint64_t{2} << 20U;

std::uint64_t size_or_zero(const std::filesystem::path& file) {
  std::error_code missing;
  const std::uint64_t size = std::filesystem::file_size(file, missing);
  return missing ? 0 : size;
}

}  // namespace

DiskRoom::DiskRoom(const std::filesystem::path& database)
    : log_(database.string() + "-wal"), reserve_(database.string() + "-reserve") {
  if (free_bytes() < least_useful_room) std::filesystem::remove(reserve_);
}

std::uint64_t DiskRoom::free_bytes() const {
  return std::filesystem::space(log_.parent_path()).available;
}

bool DiskRoom::is_log_too_large() const { return size_or_zero(log_) > free_bytes() / 4; }

bool DiskRoom::keep_reserve() {
  const std::scoped_lock lock(mutex_);
  if (size_or_zero(reserve_) >= reserve_bytes) return true;
  if (is_lent_ || free_bytes() < reserve_bytes + least_useful_room) return false;
  const File file = File::open(reserve_, O_WRONLY | O_CREAT);
  if (::posix_fallocate(file.descriptor(), 0, reserve_bytes) == 0) return true;
  std::filesystem::remove(reserve_);
  return false;
}

void DiskRoom::require_room() {
  if (keep_reserve() && free_bytes() >= least_useful_room) return;
  throw Error(Error::Code::no_room,
              "the database's disk is full; `faultline prune` or `faultline delete` makes room");
}

void DiskRoom::lend_reserve() {
  const std::scoped_lock lock(mutex_);
  is_lent_ = true;
  std::filesystem::remove(reserve_);
}

void DiskRoom::end_loan() {
  const std::scoped_lock lock(mutex_);
  is_lent_ = false;
}

}  // namespace faultline
