#pragma once

#include <cstdint>
#include <string>

#include "model/trend.h"

namespace faultline {

/// Such as "40 ms", "1.25 s" or "2.5 min".
std::string format_milliseconds(std::uint64_t milliseconds);

/// Says what changed and on what evidence, without naming the test, the job or the commits.
std::string describe_evidence_of(const TrendChange& change);

}  // namespace faultline
