#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/quarantine.h"

namespace faultline {

/// A person's request to quarantine one test.
struct QuarantineRequest {
  /// Where to look for the test; empty for every project.
  std::string project;
  /// The test's name, a part that only its name has, or its name without parameters.
  std::string test;
  /// Empty for every platform.
  std::vector<std::string> platforms;
  /// The only cluster to excuse; 0 to excuse any failure of the test.
  std::uint64_t cluster = 0;
  std::string reason;
  std::string link;
  Stamp made;
  /// When absent, the quarantine lasts as long as the policy says.
  std::optional<Time> expires_at;
};

/// Quarantines that were read from a file of disabled tests, and what they all share.
struct QuarantineImport {
  std::vector<Quarantine> listed;
  std::string project;
  Stamp made;
  /// When absent, the quarantines last as long as the policy says.
  std::optional<Time> expires_at;
};

}  // namespace faultline
