#pragma once

#include <sched.h>

#include <cstddef>

namespace faultline {

/// How many cores this process may run on, which in a container can be far fewer than the machine
/// has.
inline std::size_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace faultline
