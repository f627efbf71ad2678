#pragma once

#include <functional>
#include <memory>

#include "sketch/sketcher.h"

namespace faultline {

/// A sketcher that gives batches and chunks of at least `min_lines` to a device, and the others to
/// the SIMD kernel. The device is opened when first needed. If that fails, or the device faults,
/// the SIMD kernel does those lines and all later ones. Its `name()` says which kernels have been
/// used, and why.
std::unique_ptr<Sketcher> make_offloading_sketcher(
    std::function<std::unique_ptr<Sketcher>()> open_device, std::size_t min_lines);

}  // namespace faultline
