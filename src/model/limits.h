#pragma once

#include <cstdint>

namespace faultline {

/// Limits on what one file may unpack to. docs/operating.md lists them.
struct ReadingLimits {
  std::uint64_t expanded_bytes = std::uint64_t{16} << 30U;
  std::uint64_t entries = 100'000;
  /// The most failures and other results in all of an archive's logs, which are in memory together.
  std::uint64_t archive_results = 5'000'000;
  /// A log that passes this limit or the next is partial. A file that passes any other is refused.
  std::uint64_t failures = 200'000;
  std::uint64_t xml_depth = 256;
};

}  // namespace faultline
