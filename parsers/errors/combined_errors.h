// One message for several errors that a failure shows together.
#pragma once

#include <span>

#include "faultline/report.h"

namespace faultline {

/// The message of `root`, with a line that names the error that wraps it. Only `root` goes into the
/// signature.
Message wrapped_in(Message root, const Message& wrapper);

/// The message of `last`, which was raised while `earlier` was being handled. Both go into the
/// signature.
Message raised_during(Message last, const Message& earlier);

/// One message for errors of equal rank, such as those of an exception group. All go into the
/// signature, whatever their order. `errors` must not be empty.
Message all_together(std::span<const Message> errors);

}  // namespace faultline
