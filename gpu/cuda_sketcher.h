#pragma once

#include <cstddef>
#include <memory>

#include "sketch/sketcher.h"

namespace faultline::gpu {

/// Whether this build has CUDA.
bool is_built_in();

// These throw Error, with the reason, if there is no device or the build has no CUDA.

void require_device();

/// A sketcher that runs on the GPU. Once its `sketch` has thrown, it must not be used again.
std::unique_ptr<Sketcher> make_cuda_sketcher();

/// The time that this many pinned bytes take to reach the device, which no kernel can beat.
double seconds_to_copy(std::size_t bytes);

}  // namespace faultline::gpu
