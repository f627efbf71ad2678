#include "parsers/core/window_queue.h"

namespace faultline {

void WindowQueue::feed(std::string& window) {
  if (scanning_ != Scanning::ahead || ++window_count_ <= windows_before_thread) {
    scanner_.scan(window, scanned_);
    return consumer_(scanned_);
  }
  batches_.resize(max_batches);
  Batch& batch = batches_[started_ % max_batches];
  batch.slots.at(batch.size++).window.swap(window);
  if (batch.size == windows_per_batch) start_scan();
  if (started_ - consumed_ == max_batches) consume_oldest();
}

LineNumber WindowQueue::finish() {
  if (!batches_.empty()) start_scan();
  while (consumed_ < started_) consume_oldest();
  return scanner_.line_count();
}

void WindowQueue::start_scan() {
  Batch& batch = batches_[started_++ % max_batches];
  batch.scan = worker_.post([this, slots = std::span(batch.slots).first(batch.size)] {
    for (Slot& slot : slots) scanner_.scan(slot.window, slot.scanned);
  });
}

void WindowQueue::consume_oldest() {
  Batch& batch = batches_[consumed_++ % max_batches];
  batch.scan.get();
  for (Slot& slot : std::span(batch.slots).first(std::exchange(batch.size, 0))) {
    consumer_(slot.scanned);
  }
}

}  // namespace faultline
