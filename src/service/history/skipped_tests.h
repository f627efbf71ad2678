#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/quarantine.h"
#include "store/db/connection.h"

namespace faultline {

/// The project's active quarantines whose tests a runner should skip: on `platform`, or on any
/// platform when that is absent. A test that is excused for one error only is not among them,
/// since it must still run to show any other.
std::vector<Quarantine> list_skipped_tests(Connection& database, const std::string& project,
                                           const std::optional<std::string>& platform);

}  // namespace faultline
