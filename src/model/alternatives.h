// What is shown beside a cause that may be wrong, so that the reader can judge it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// How many lines an excerpt reaches on either side of the cause.
constexpr LineNumber excerpt_radius = 3;

/// Whether a log's cause may well be wrong: it is no failed test, and its confidence is not high.
bool is_uncertain(const Failure& cause);

/// The next two of the log's candidates, if the cause is uncertain.
std::vector<Failure> alternatives_to(const Failure& cause, std::span<const Candidate> candidates);
/// The same for a log's own cause; none if `failure` is any other failure of the log.
std::vector<Failure> alternatives_to(const Failure& failure, const LogReport& log);

/// The log's excerpt as numbered rows, of which the cause's starts with ">". There are none if
/// `failure` is not the log's cause, or if the excerpt shows nothing but the cause.
std::vector<std::string> excerpt_rows(const Failure& failure, const LogReport& log);

}  // namespace faultline
