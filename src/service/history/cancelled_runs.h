// A job that is cancelled before it starts may have a name that it never has when it runs: GitHub
// lists a whole matrix as "test" or "test (${{ matrix.os }})". These functions keep such a name
// from holding up a check for ever.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/change_report.h"
#include "service/history/result_cache.h"

namespace faultline {

/// Returns those of a pull request's reports that show which jobs to expect at `commit`: all but
/// those of jobs that were cancelled, without a result, at other commits.
std::vector<ChangeReport> without_other_cancellations(Connection& database,
                                                      std::vector<ChangeReport> reports,
                                                      std::int64_t pr, std::string_view commit);

/// Removes each job that was cancelled without a result, if a later try ran it under its full name.
void drop_replaced_cancellations(ResultCache& cache, std::vector<CountedRun>& runs);

}  // namespace faultline
