#include "tests/support/logs.h"

#include "base/text.h"
#include "parsers/input/line_reader.h"

namespace faultline {
namespace {

std::string with_prefixes(std::string_view log) {
  std::string wrapped = "\xEF\xBB\xBF";
  for (const std::string_view line : split(log, "\n")) {
    wrapped += concat({"2025-03-01T10:00:00.1234567Z \x1b[31m", line, "\x1b[0m\r\n"});
  }
  return wrapped;
}

/// The reader takes its first bytes as one piece, so a blank line of that size goes before the log.
void expect_same_byte_by_byte(std::string_view log, const ParseOptions& options) {
  const std::string padded = concat({std::string(LineReader::head_bytes - 1, ' '), "\n", log});
  const LogReport whole = triaged_in_chunks(padded, padded.size(), options);
  EXPECT_TRUE(triaged_in_chunks(padded, 1, options) == whole) << "differs a byte at a time";
}

}  // namespace

LogReport triaged_in_chunks(std::string_view log, std::size_t chunk_size, ParseOptions options) {
  const Rules rules = options.rules;
  options.keep_results = true;
  LogParser parser(std::move(options));
  for (std::size_t at = 0; at < log.size(); at += chunk_size) {
    parser.feed(log.substr(at, chunk_size));
  }
  LogReport report = parser.finish();
  triage({&report, 1}, rules);
  return report;
}

LogReport triaged(std::string_view log, const ParseOptions& options) {
  consume(log, "\n");
  LogReport report = triaged_in_chunks(log, log.size(), options);
  expect_same_byte_by_byte(log, options);
  const LogReport wrapped = triaged_in_chunks(with_prefixes(log), 4096, options);
  EXPECT_EQ(failures_of(wrapped), failures_of(report)) << "differs with line prefixes";
  EXPECT_EQ(wrapped.outcome, report.outcome) << "differs with line prefixes";
  return report;
}

std::vector<std::string> failures_of(const LogReport& report) {
  std::vector<std::string> lines;
  lines.reserve(report.failures.size());
  for (const Failure& failure : report.failures) {
    lines.push_back(
        concat({failure.test, " | ", failure.message.headline(), " | ", failure.message.location}));
  }
  return lines;
}

std::vector<std::string> tests_that(TestStatus status, const LogReport& report) {
  std::vector<std::string> names;
  for (const TestResult& result : report.results) {
    if (result.status == status) names.push_back(result.name);
  }
  for (const Failure& failure : report.failures) {
    if (status == TestStatus::failed && !failure.test.empty()) names.push_back(failure.test);
  }
  return names;
}

const Failure& cause_of(const LogReport& report) {
  return report.failures.at(report.cause.value());
}

std::string blamed_in(std::string_view log, ParseOptions options) {
  options.outcome = Outcome::failed;
  return std::string(cause_of(triaged(log, options)).message.headline());
}

std::string actions_step(std::string_view script, std::string_view output, int code) {
  consume(output, "\n");
  const std::string verdict =
      "##[error]Process completed with exit code " + std::to_string(code) + ".\n";
  return concat({"##[group]Run ", before(script, "\n"), "\n", script,
                 "\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n", output,
                 code == 0 ? "" : verdict});
}

std::string progress_lines(int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) lines += "Copying chapter " + std::to_string(i) + "\n";
  return lines;
}

std::string word_for(std::size_t number) {
  std::string word = "qz";
  for (; number > 0; number /= 26) word += static_cast<char>('a' + number % 26);
  return word;
}

void PrintTo(const Totals& totals, std::ostream* out) {
  *out << totals.passed << " passed, " << totals.failed << " failed, " << totals.errors
       << " errors, " << totals.skipped << " skipped";
}

}  // namespace faultline
