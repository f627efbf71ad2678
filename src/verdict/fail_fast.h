#pragma once

#include "faultline/report.h"

namespace faultline {

/// Whether the command that names the failure's step stops at the first failure. Many runners print
/// ordinary totals then, so that only the command shows it.
bool is_in_fail_fast_step(const Failure& failure);

}  // namespace faultline
