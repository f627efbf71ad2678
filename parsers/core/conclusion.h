#pragma once

#include "faultline/log_parser.h"
#include "parsers/core/clue_list.h"
#include "parsers/core/findings.h"

namespace faultline {

/// Decides a finished log's outcome and adds its failures outside tests. Sets the cause if it is
/// one of those.
LogReport conclude(Findings& findings, ClueList& clues, const ParseOptions& options);

}  // namespace faultline
