#include <algorithm>

#include "parsers/core/parser.h"

namespace faultline {

// formats.inc, which CMake writes, has FAULTLINE_FORMAT(name) for each format.
#define FAULTLINE_FORMAT(name) Format name##_format();
#include "formats.inc"
#undef FAULTLINE_FORMAT

std::span<const Format> all_formats() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> listed{
#define FAULTLINE_FORMAT(name) name##_format(),
#include "formats.inc"
#undef FAULTLINE_FORMAT
    };
    std::ranges::stable_sort(listed, {}, &Format::layer);
    return listed;
  }();
  return formats;
}

}  // namespace faultline
