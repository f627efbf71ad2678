#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <future>
#include <string>
#include <string_view>
#include <vector>

#include "base/worker_thread.h"
#include "parsers/core/window_scanner.h"

namespace faultline {

/// Passes the windows of one log through a WindowScanner and on to a consumer, in order. With
/// Scanning::ahead, another thread scans a few batches of windows ahead of the one that is being
/// consumed. The consumer always runs on the caller's thread.
class WindowQueue {
 public:
  /// A shorter log is not worth a thread.
  static constexpr std::size_t windows_before_thread = 32;
  static constexpr std::size_t windows_per_batch = 4;
  /// With this many, neither thread waits while the other has lost its core for a time slice.
  static constexpr std::size_t max_batches = 8;

  using Consumer = std::function<void(ScannedWindow&)>;

  /// `rules` must outlive the queue.
  WindowQueue(const RuleBook& rules, Scanning scanning, Consumer consumer)
      : scanning_(scanning), consumer_(std::move(consumer)), scanner_(rules, scanning) {}

  /// `window` ends in LF. It may be swapped for a string that is no longer needed.
  void feed(std::string& window);
  /// Consumes the windows that are still queued, and returns how many lines the log has.
  LineNumber finish();

 private:
  struct Slot {
    std::string window;
    ScannedWindow scanned;
  };
  struct Batch {
    /// Only the first `size` are in use. The others keep their memory for later windows.
    std::array<Slot, windows_per_batch> slots;
    std::size_t size = 0;
    /// Until this is ready, the worker owns the slots and `scanner_`.
    std::future<void> scan;
  };

  void start_scan();
  void consume_oldest();

  Scanning scanning_;
  Consumer consumer_;
  std::size_t window_count_ = 0;
  /// For a window that is consumed as soon as it is fed.
  ScannedWindow scanned_;
  /// A ring, which is empty until the thread is needed. Batch `started_` is being filled.
  std::vector<Batch> batches_;
  std::size_t started_ = 0;
  std::size_t consumed_ = 0;
  WindowScanner scanner_;
  /// It comes last, so that it is joined first.
  WorkerThread worker_;
};

}  // namespace faultline
