#include "cli/api/stored_file_queue.h"

#include <chrono>
#include <condition_variable>
#include <utility>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline::cli {

StoredFileQueue::StoredFileQueue(Endpoint& endpoint, bool is_deferred, Report report)
    : endpoint_(endpoint), report_(std::move(report)) {
  if (is_deferred) timer_ = std::jthread(std::bind_front(&StoredFileQueue::flush_regularly, this));
}

void StoredFileQueue::add(StoredFile file) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({std::move(file), endpoint_.commits_for_uploads()});
  if (!timer_.joinable()) commit_and_report();
  if (error_) std::rethrow_exception(error_);
}

void StoredFileQueue::flush() {
  const std::scoped_lock lock(mutex_);
  commit_and_report();
  if (error_) std::rethrow_exception(error_);
}

void StoredFileQueue::flush_regularly(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds interval(250);
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    commit_and_report();
  }
}

/// The caller holds `mutex_`. What goes wrong is left in `error_`.
void StoredFileQueue::commit_and_report() try {
  if (error_ || waiting_.empty()) return;
  try {
    endpoint_.commit_uploads();
  } catch (const Error& error) {
    // Another write may have committed some of them before the failure.
    while (!waiting_.empty() && waiting_.front().commits_needed <= endpoint_.deferred_commits()) {
      report_next();
    }
    if (waiting_.empty()) return;  // the upload that failed has an error of its own
    throw Error(error.code(), concat({waiting_.front().file.path, ": ", error.what()}));
  }
  while (!waiting_.empty()) report_next();
} catch (...) {
  error_ = std::current_exception();
}

void StoredFileQueue::report_next() {
  report_(waiting_.front().file);
  waiting_.pop_front();
}

}  // namespace faultline::cli
