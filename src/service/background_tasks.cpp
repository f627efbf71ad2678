#include "service/background_tasks.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace faultline {

void BackgroundTasks::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run_until(stop); });
}

void BackgroundTasks::post(std::string name, Task task) {
  NamedTask named{std::move(name), std::move(task)};
  if (!is_started()) return run(named, {});
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(waiting_, named.name, &NamedTask::name) != waiting_.end()) return;
  waiting_.push_back(std::move(named));
  changed_.notify_all();
}

void BackgroundTasks::wait_if_running(const std::string& name) {
  std::unique_lock lock(mutex_);
  if (running_ != name) return;
  changed_.wait(lock, [this, ended_before = ended_count_] { return ended_count_ > ended_before; });
}

void BackgroundTasks::run(const NamedTask& named, const std::stop_token& stop) {
  try {
    named.task(stop);
  } catch (const std::exception& error) {
    spdlog::warn("{} failed: {}", named.name, error.what());
  }
}

void BackgroundTasks::run_until(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); }) &&
         !stop.stop_requested()) {
    const NamedTask next = std::move(waiting_.front());
    waiting_.pop_front();
    running_ = next.name;
    lock.unlock();
    run(next, stop);
    lock.lock();
    running_.clear();
    ++ended_count_;
    changed_.notify_all();
  }
}

}  // namespace faultline
