#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "sketch/sketcher.h"

namespace faultline {

enum class Backend : std::uint8_t { automatic, cuda, simd, scalar };

/// Throws Error unless the name is auto, cuda, simd or scalar.
Backend backend_named(std::string_view name);

/// Such as "scalar, simd". One that is built in may still lack its device.
std::string_view built_in_backends();

/// Throws Error, with the reason, for a backend that cannot run here.
std::unique_ptr<Sketcher> make_sketcher(Backend backend);

}  // namespace faultline
