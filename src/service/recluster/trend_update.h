#pragma once

#include <functional>

#include "model/policy.h"
#include "store/db/store.h"

namespace faultline {

/// Finds and stores the project's changes over time and slowest tests, one job at a time. Each job
/// is worked out from a snapshot, and saved in one write of a bounded size. `on_progress` is called
/// often, and may throw to stop the work; the jobs that were saved by then stay saved.
void update_trends(Store& store, RowId project, const Policy& policy,
                   const std::function<void()>& on_progress);

}  // namespace faultline
