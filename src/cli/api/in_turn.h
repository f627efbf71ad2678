#pragma once

#include <cstddef>
#include <functional>

namespace faultline::cli {

/// Blocks until all earlier tasks have ended. It throws if one of them did, and may be called
/// again.
using WaitForTurn = std::function<void()>;

/// Runs `task` for each index below `count`, a few at a time. What a task does before it waits for
/// its turn overlaps with earlier tasks; the rest happens in order. The first exception, in order
/// of index, is thrown again, and no later task gets its turn. More tasks run at once where
/// `is_small` says that they need little memory, so that a pause in the turns holds nothing up.
void run_in_turn(std::size_t count, const std::function<bool(std::size_t index)>& is_small,
                 const std::function<void(std::size_t index, const WaitForTurn&)>& task);

}  // namespace faultline::cli
