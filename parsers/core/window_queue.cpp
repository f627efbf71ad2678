#include "parsers/core/window_queue.h"

namespace faultline {

void WindowQueue::feed(std::string_view window) {
  if (scanning_ != Scanning::ahead || ++window_count_ <= windows_before_thread) {
    scanner_.scan(window, scanned_);
    return consumer_(scanned_);
  }
  filling_.slots.resize(windows_per_batch);
  filling_.slots.at(filling_.size++).window = window;
  if (filling_.size == windows_per_batch) exchange_batches();
}

LineNumber WindowQueue::finish() {
  while (filling_.size > 0 || task_.valid()) exchange_batches();
  return scanner_.line_count();
}

/// Starts to scan the batch that has been filled, and consumes the one before it.
void WindowQueue::exchange_batches() {
  if (task_.valid()) task_.get();
  std::swap(filling_, lent_);
  if (lent_.size > 0) {
    // If the system has no thread to spare, `get` does the work.
    task_ = std::async([this] {
      for (Slot& slot : std::span(lent_.slots).first(lent_.size)) {
        scanner_.scan(slot.window, slot.scanned);
      }
    });
  }
  for (Slot& slot : std::span(filling_.slots).first(std::exchange(filling_.size, 0))) {
    consumer_(slot.scanned);
  }
}

}  // namespace faultline
