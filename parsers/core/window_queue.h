#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/core/window_scanner.h"

namespace faultline {

/// Passes the windows of one log through a WindowScanner and on to a consumer, in order. With
/// Scanning::ahead, another thread scans one batch of windows while the batch before it is
/// consumed. The consumer always runs on the caller's thread.
class WindowQueue {
 public:
  /// A shorter log is not worth a thread.
  static constexpr std::size_t windows_before_thread = 32;
  static constexpr std::size_t windows_per_batch = 8;

  using Consumer = std::function<void(ScannedWindow&)>;

  /// `rules` must outlive the queue.
  WindowQueue(const RuleBook& rules, Scanning scanning, Consumer consumer)
      : scanning_(scanning), consumer_(std::move(consumer)), scanner_(rules, scanning) {}

  /// `window` ends in LF.
  void feed(std::string_view window);
  /// Consumes the windows that are still queued, and returns how many lines the log has.
  LineNumber finish();

 private:
  struct Slot {
    std::string window;
    ScannedWindow scanned;
  };
  struct Batch {
    /// Only the first `size` are in use. The others keep their memory for later windows.
    std::vector<Slot> slots;
    std::size_t size = 0;
  };

  void exchange_batches();

  Scanning scanning_;
  Consumer consumer_;
  std::size_t window_count_ = 0;
  /// For a window that is consumed as soon as it is fed.
  ScannedWindow scanned_;
  Batch filling_;
  /// While `task_` runs, its thread owns these two. It comes last, so that it is joined first.
  Batch lent_;
  WindowScanner scanner_;
  std::future<void> task_;
};

}  // namespace faultline
