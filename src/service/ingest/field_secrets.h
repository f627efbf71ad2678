#pragma once

#include "faultline/rules.h"
#include "model/run_fields.h"
#include "store/runs/runs.h"

namespace faultline {

/// The fields as they may be stored: with secrets masked in the job, platform, link, labels and
/// file name.
RunFields with_secrets_masked(RunFields fields, const Rules& rules);
/// The filter that finds runs by fields which were masked in that way.
RunFilter with_secrets_masked(RunFilter filter, const Rules& rules);

}  // namespace faultline
