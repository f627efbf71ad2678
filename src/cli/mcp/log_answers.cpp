#include "cli/mcp/log_answers.h"

#include <fmt/core.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline::cli::mcp {
namespace {

/// The index of the log that a call names by its number.
std::size_t log_index(const OpenLogs& opened, std::optional<std::uint64_t> number) {
  const std::size_t count = opened.logs.size();
  if (number ? *number <= count : count == 1) return number.value_or(1) - 1;
  throw Error(Error::Code::invalid,
              fmt::format("'log' must be from 1 to {}, as triage numbers the logs", count));
}

}  // namespace

const Problem* find_problem(const OpenLogs& opened, const std::string& prefix) {
  const std::string digits = to_lower(prefix);
  const auto has_prefix = [&](std::uint64_t id) { return format_id(id).starts_with(digits); };
  const Problem* found = nullptr;
  for (const Problem& problem : opened.problems) {
    if (std::ranges::none_of(problem.clusters, has_prefix)) continue;
    if (found != nullptr) throw Error(Error::Code::conflict, "several ids start with " + prefix);
    found = &problem;
  }
  return found;
}

void add_log_lines(Brief& brief, const OpenLogs& opened, std::optional<std::uint64_t> log,
                   LineNumber first, std::optional<LineNumber> last) {
  constexpr LineNumber max_lines = 2000;
  const std::size_t index = log_index(opened, log);
  const LogReport& report = opened.logs[index];
  if (last && *last < first) throw Error(Error::Code::invalid, "'to' must not be less than 'from'");
  if (first > report.lines) {
    throw Error(Error::Code::invalid, "the log has only " + counted(report.lines, "line"));
  }
  const LineNumber wanted = std::min(last.value_or(report.lines), report.lines) - first + 1;
  const std::vector<LogLine> lines =
      opened.read_lines(index, first, first + std::min(wanted, max_lines) - 1);
  brief.add(0)
      .say(fmt::format("Log {} has {}.", index + 1, counted(report.lines, "line")))
      .quote("file", report.file);
  brief.widen_lines_for(lines.size());
  for (const LogLine& line : lines) brief.add(1, "log line").quote(line);
  brief.omit(wanted - lines.size(), "log line");
}

void add_matching_lines(Brief& brief, const OpenLogs& opened, std::optional<std::uint64_t> log,
                        LineNumber first, const std::string& text) {
  // Each line is read by itself, which for a server is a request.
  constexpr std::size_t max_lines = 100;
  if (contains(text, "\n")) {
    throw Error(Error::Code::invalid, "a log is searched line by line, so 'text' must be one line");
  }
  const std::size_t begin = log ? log_index(opened, log) : 0;
  const std::size_t end = log ? begin + 1 : opened.logs.size();
  std::size_t lines_left = max_lines;
  bool has_match = false;
  for (std::size_t index = begin; index < end; ++index) {
    std::vector<LineNumber> found = opened.find_lines(index, text);
    if (found.empty()) continue;
    has_match = true;
    const std::string total = counted(found.size(), "matching line");
    brief.add(0, "log")
        .say(fmt::format("Log {} has {}{}.", index + 1,
                         found.size() == max_matches ? "at least " : "", total))
        .quote("file", opened.logs[index].file);
    std::erase_if(found, [&](LineNumber number) { return number < first; });
    const std::size_t listed = std::min(found.size(), lines_left);
    lines_left -= listed;
    for (std::size_t i = 0; i < listed; ++i) {
      for (const LogLine& line : opened.read_lines(index, found[i], found[i])) {
        brief.add(i, "matching line").quote(line);
      }
    }
    brief.omit(found.size() - listed, "matching line");
  }
  if (!has_match) brief.add(0).say("No line holds the text.");
}

}  // namespace faultline::cli::mcp
