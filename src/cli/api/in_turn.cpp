#include "cli/api/in_turn.h"

#include <algorithm>
#include <deque>
#include <future>

#include "base/cores.h"

namespace faultline::cli {

void run_in_turn(std::size_t count, const std::function<bool(std::size_t index)>& is_small,
                 const std::function<void(std::size_t index, const WaitForTurn&)>& task) {
  // One more than the cores, since the task whose turn it is often waits for the disk.
  const std::size_t large_at_once = std::min<std::size_t>(usable_cores() + 1, 4);
  constexpr std::size_t large_weight = 4;  // a small task weighs 1
  std::size_t weight = 0;
  struct Running {
    std::size_t weight = 0;
    std::future<void> end;
    /// It is destroyed first, which makes a task that is waiting throw, so that it can be joined.
    std::promise<void> turn;
  };
  std::deque<Running> running;
  for (std::size_t next = 0; next < count || !running.empty(); running.pop_front()) {
    for (; next < count && weight < large_at_once * large_weight; ++next) {
      Running& started = running.emplace_back();
      started.weight = is_small(next) ? 1 : large_weight;
      weight += started.weight;
      const WaitForTurn wait = [turn = started.turn.get_future().share()] { turn.get(); };
      started.end = std::async(std::launch::async, std::cref(task), next, wait);
    }
    running.front().turn.set_value();
    running.front().end.get();
    weight -= running.front().weight;
  }
}

}  // namespace faultline::cli
