#pragma once

#include <optional>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "faultline/rules.h"
#include "normalise/signature.h"

namespace faultline {

/// Why a log's cause was chosen, and how a failure's message became its signature.
struct Explanation {
  struct Choice {
    Failure failure;
    std::string reason;
  };

  /// The cause, then the runners-up. Empty if the log has no cause.
  std::vector<Choice> choices;

  /// The failure that was asked about, or else the cause; empty if there is neither. `signature`
  /// and `trace` are those of its message.
  std::optional<Failure> subject;
  Signature signature;
  SignatureTrace trace;
};

/// Explains a log that has been triaged. Throws Error if `test` is given and did not fail in it.
Explanation explain_log(const LogReport& log, const Rules& rules, std::string_view test = {});

}  // namespace faultline
