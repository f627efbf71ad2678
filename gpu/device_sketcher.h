#pragma once

#include <functional>
#include <memory>
#include <string>

#include "gpu/queue.h"
#include "sketch/sketcher.h"

namespace faultline::gpu {

/// A full chunk fills every multiprocessor of an H100 about three times. Each stream pins its text
/// and room for a sketch of every line: 71 MB, and a little more on the device.
constexpr Chunk::Limits device_chunk{1U << 18U, 1U << 25U};

/// A sketcher each of whose streams has a queue from `open_queue`, which any thread may call. It
/// throws Error on a fault, and never falls back to the CPU.
std::unique_ptr<Sketcher> make_device_sketcher(std::string name,
                                               std::function<std::unique_ptr<Queue>()> open_queue,
                                               Chunk::Limits limits = device_chunk);

/// That sketcher on the first GPU. Throws Error, with the reason, if none can be used.
inline std::unique_ptr<Sketcher> make_cuda_sketcher() {
  return make_device_sketcher("cuda (" + device_name() + ")", make_cuda_queue);
}

}  // namespace faultline::gpu
