#pragma once

#include <cstdint>

namespace faultline {

/// On what one file may unpack to. docs/operating.md lists them.
struct ReadingLimits {
  std::uint64_t expanded_bytes = std::uint64_t{16} << 30U;
  std::uint64_t entries = 100'000;
  /// Failures and other results in all of an archive's logs, since those are held together.
  std::uint64_t archive_results = 5'000'000;
  /// These two make a log partial; the others refuse the file.
  std::uint64_t failures = 200'000;
  std::uint64_t xml_depth = 256;
};

}  // namespace faultline
