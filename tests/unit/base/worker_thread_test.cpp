#include "base/worker_thread.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

namespace faultline {
namespace {

TEST(WorkerThread, RunsTasksInOrderAndGoesOnAfterOneThrows) {
  std::vector<int> order;
  WorkerThread worker;
  worker.post([&] { order.push_back(1); });
  std::future<void> failed = worker.post([] { throw std::runtime_error("cold"); });
  worker.post([&] { order.push_back(2); }).get();
  EXPECT_EQ(order, (std::vector{1, 2}));
  EXPECT_THROW(failed.get(), std::runtime_error);
}

TEST(WorkerThread, IsNotDestroyedBeforeItsRunningTaskHasEnded) {
  std::promise<void> started;
  bool has_ended = false;
  {
    WorkerThread worker;
    worker.post([&] {
      started.set_value();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      has_ended = true;
    });
    started.get_future().wait();
  }
  EXPECT_TRUE(has_ended);
}

}  // namespace
}  // namespace faultline
