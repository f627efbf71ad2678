#include "base/worker_thread.h"

#include <system_error>
#include <utility>

namespace faultline {

std::future<void> WorkerThread::post(std::function<void()> task) {
  std::packaged_task<void()> packaged(std::move(task));
  std::future<void> end = packaged.get_future();
  try {
    if (!thread_.joinable()) thread_ = std::jthread(std::bind_front(&WorkerThread::run, this));
  } catch (const std::system_error&) {
    packaged();
    return end;
  }
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(packaged));
  }
  has_task_.notify_one();
  return end;
}

void WorkerThread::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_task_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace faultline
