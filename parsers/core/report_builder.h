#pragma once

#include "faultline/log_parser.h"
#include "parsers/cause/clue_list.h"
#include "parsers/core/log_state.h"

namespace faultline {

/// Builds the report of a finished log, whose outermost span is `log`, moving from `log_state`. It
/// sets the report's cause only if that is a failure outside tests.
LogReport build_report(LogState& log_state, const Span& log, ClueList& clues);

}  // namespace faultline
