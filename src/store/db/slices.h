#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>

#include "store/db/steps.h"
#include "store/db/store.h"

namespace faultline {

/// A long write, done as a series of transactions called slices. A slice ends soon after another
/// write starts to wait, and before it outgrows the room on the disk. A store has one Slices at a
/// time, and the constructor waits for its turn. The thread must not call Store::write meanwhile.
class Slices : public Steps {
 public:
  enum class Purpose : std::uint8_t {
    /// Foreign keys are neither checked nor cascaded, and a nearly full disk is an error.
    add,
    /// The disk's reserve may be used.
    remove,
    /// The same in the smallest slices, for when there proved to be less room than the file system
    /// reported, as under a quota.
    remove_cautiously,
  };

  Slices(Store& store, Purpose purpose);
  /// Undoes the current slice, unless `finish` was called. Earlier slices stay.
  ~Slices() override;
  Slices(const Slices&) = delete;
  Slices& operator=(const Slices&) = delete;

  bool is_sliced() const override { return true; }
  std::size_t rows() const override { return rows_; }
  void pause() override;

  /// Ends a step, and runs a long query while other writes go on. It sees hidden runs too.
  void read(const std::function<void(Connection&)>& query);

  /// Commits the last slice, and returns once it is on disk.
  void finish() { commit(); }

 private:
  void begin();
  void commit();
  void release_writer();
  void abandon() noexcept;

  Store& store_;
  Purpose purpose_;
  std::unique_lock<FairMutex> turn_;
  /// Held during each slice.
  std::unique_lock<FairMutex> writing_;
  std::size_t rows_ = max_rows;
  std::chrono::steady_clock::time_point started_;
  std::uint64_t spilled_at_start_ = 0;
};

}  // namespace faultline
