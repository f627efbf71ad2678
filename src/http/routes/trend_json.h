#pragma once

#include <span>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "store/runs/tests.h"

namespace faultline::http {

/// The latest changes over time of `tests`, in the job and on the platform that the call names, if
/// any. `tests` must be of one project, and not empty.
array changes_json(Connection& database, const Call& call, std::span<const StoredTest> tests);

}  // namespace faultline::http
