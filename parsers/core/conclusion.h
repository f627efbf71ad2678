#pragma once

#include "faultline/log_parser.h"
#include "parsers/cause/clue_list.h"
#include "parsers/core/account.h"

namespace faultline {

/// The report of a finished log, whose outermost span is `log`. It sets the cause if that is a
/// failure outside tests.
LogReport conclude(Account& account, const Span& log, ClueList& clues);

}  // namespace faultline
