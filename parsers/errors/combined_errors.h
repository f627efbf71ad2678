// One message for several errors that a failure shows together.
#pragma once

#include <span>

#include "faultline/report.h"

namespace faultline {

/// `root`, with a line that names `wrapper`. Only `root` identifies it.
Message wrapped_in(Message root, const Message& wrapper);

/// `last`, which was raised while `earlier` was being handled. Both identify it.
Message raised_during(Message last, const Message& earlier);

/// Errors that are equals, as the leaves of a group are. There must be one. All identify it, in any
/// order.
Message all_together(std::span<const Message> errors);

}  // namespace faultline
