// Triage of logs that are written out in a test.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "faultline/log_parser.h"
#include "faultline/triage.h"

namespace faultline {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// Parses and triages `log`, fed in chunks of `chunk_size` bytes.
LogReport triaged_in_chunks(std::string_view log, std::size_t chunk_size,
                            ParseOptions options = {});

/// The same, less the line end that follows `R"(`. It also checks that nothing changes when the log
/// comes a byte at a time, or with CRLF, colour and timestamps.
LogReport triaged(std::string_view log, const ParseOptions& options = {});

/// "test | headline | location" for each failure.
std::vector<std::string> failures_of(const LogReport& report);
std::vector<std::string> tests_that(TestStatus status, const LogReport& report);

/// Throws if there is none.
const Failure& cause_of(const LogReport& report);
/// The first line of the cause of a log that is known to have failed.
std::string blamed_in(std::string_view log, ParseOptions options = {});

/// An Actions step that runs `script`, prints `output` and exits with `code`.
std::string actions_step(std::string_view script, std::string_view output, int code);
/// Lines that say nothing is wrong.
std::string progress_lines(int count);
/// A different lower-case word for each number.
std::string word_for(std::size_t number);

void PrintTo(const Totals& totals, std::ostream* out);

}  // namespace faultline
