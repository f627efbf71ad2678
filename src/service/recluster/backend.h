#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "sketch/sketcher.h"

namespace faultline {

/// The implementation that computes sketches. `automatic` uses a GPU for large batches if there is
/// one, and SIMD otherwise. `cuda` uses nothing but the GPU, so a fault there fails the job.
enum class Backend : std::uint8_t { automatic, cuda, simd, scalar };

/// Throws Error unless the name is auto, cuda, simd or scalar.
Backend backend_named(std::string_view name);

/// Lists the backends that were compiled in, such as "scalar, simd". The list may include cuda on a
/// machine with no GPU.
std::string_view built_in_backends();

/// Throws Error, with the reason, for a backend that cannot run here.
std::unique_ptr<Sketcher> make_sketcher(Backend backend);

}  // namespace faultline
