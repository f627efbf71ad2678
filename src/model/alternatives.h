#pragma once

#include <span>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// The lines to show beside a cause that may be wrong: the next two of the log's candidates. There
/// are none for a failed test, or for a cause of high confidence.
std::vector<Failure> alternatives_to(const Failure& cause, std::span<const Candidate> candidates);
/// The same for a log's own cause; none if `failure` is any other failure of the log.
std::vector<Failure> alternatives_to(const Failure& failure, const LogReport& log);

}  // namespace faultline
