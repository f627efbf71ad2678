// Parses a log in any of the ways that `Scanning` names, so that they can be compared.
#pragma once

#include <string>
#include <string_view>

#include "parsers/core/log_pipeline.h"

namespace faultline {

/// All that parsing gives: the report, and the text that would be stored.
struct Parsed {
  LogReport report;
  std::string masked_text;

  bool operator==(const Parsed&) const = default;
};

/// Throws Error as LogParser does.
inline Parsed parse_with(Scanning scanning, std::string_view log, const Rules& rules = {}) {
  Parsed parsed;
  LogPipeline pipeline({.rules = rules,
                        .keep_results = true,
                        .on_text = [&](std::string_view lines) { parsed.masked_text += lines; }},
                       scanning);
  pipeline.feed(log);
  parsed.report = pipeline.finish();
  return parsed;
}

}  // namespace faultline
