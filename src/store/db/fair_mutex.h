#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace faultline {

/// A mutex that threads get in the order in which they asked. A thread that unlocks it and locks it
/// again therefore lets in all who were waiting, which std::mutex does not promise.
class FairMutex {
 public:
  void lock() {
    std::unique_lock lock(mutex_);
    const std::uint64_t ticket = next_ticket_++;
    advanced_.wait(lock, [&] { return current_ticket_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++current_ticket_;
    advanced_.notify_all();
  }

  /// Only the thread that holds the mutex may ask.
  bool has_waiters() {
    const std::scoped_lock lock(mutex_);
    return next_ticket_ > current_ticket_ + 1;
  }

 private:
  std::mutex mutex_;  // guards both tickets
  std::condition_variable advanced_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t current_ticket_ = 0;
};

}  // namespace faultline
