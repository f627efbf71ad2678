// Answers that are decoded into the library's own types, so that code for files can show them too.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "faultline/triage.h"

namespace faultline::cli::api {

struct StoredReport {
  /// It has the failures of the answer's page, and the cause even if that is on a later page. Its
  /// candidates are the cause's alternatives.
  LogReport report;
  std::vector<Problem> problems;
  /// Counts the failures on every page.
  std::uint64_t failure_count = 0;
};

/// Decodes the answer of `/runs/{id}`.
StoredReport decode_stored_report(const std::string& body);

struct StoredFailure {
  std::uint64_t run = 0;
  Failure failure;
};

/// Decodes the examples in the answer of `/clusters/{id}`. The most recently stored are first.
std::vector<StoredFailure> decode_examples(const std::string& body);

}  // namespace faultline::cli::api
