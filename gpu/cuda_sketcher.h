#pragma once

#include <cstddef>
#include <memory>

#include "sketch/sketcher.h"

namespace faultline::gpu {

bool is_built_in();

// These throw Error, with the reason, if there is no device or the build has no CUDA.

void require_device();

/// After it has thrown, it is of no further use.
std::unique_ptr<Sketcher> make_cuda_sketcher();

/// The time that this many pinned bytes take to reach the device, which no kernel can beat.
double seconds_to_copy(std::size_t bytes);

}  // namespace faultline::gpu
