#include "cli/mcp/sources.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "cli/api/answers.h"
#include "cli/api/stored_report.h"
#include "cli/inputs/inputs.h"
#include "faultline/error.h"

namespace faultline::cli::mcp {
namespace {

namespace fs = std::filesystem;

/// Numbers some lines of a stored log, and takes off their timestamps and other prefixes.
std::vector<LogLine> as_printed(std::string_view stored, LineNumber first) {
  std::vector<LogLine> lines;
  const auto add = [&](std::string_view text) {
    lines.push_back({first + lines.size(), std::string(text)});
  };
  try {
    LogParser parser({.max_failures = 0, .on_line = add});
    parser.feed(stored);
    parser.finish();
  } catch (const Error&) {
    lines.clear();  // a part of a log may be blank, or may not look like text
  }
  const std::vector<std::string_view> raw = split(stored, "\n");
  if (lines.size() == raw.size()) return lines;
  lines.clear();
  std::ranges::for_each(raw, add);
  return lines;
}

}  // namespace

LogFiles::LogFiles(const std::vector<std::string>& roots, ReadingLimits limits, Rules rules)
    : limits_(limits), rules_(std::move(rules)) {
  roots_.reserve(roots.size());
  for (const std::string& root : roots) {
    if (!fs::is_directory(root)) throw Error(Error::Code::not_found, "there is no folder " + root);
    roots_.push_back(fs::canonical(root));
  }
}

bool LogFiles::is_below_a_root(const fs::path& resolved) const {
  return std::ranges::any_of(roots_, [&](const fs::path& root) {
    return std::ranges::mismatch(root, resolved).in1 == root.end();
  });
}

std::string LogFiles::resolve(const std::string& path) const {
  if (is_web_link(path)) {
    throw Error(Error::Code::invalid, "links are not fetched; save the log to a file first");
  }
  const auto require_below_a_root = [&](const fs::path& file, const std::string& name) {
    if (is_below_a_root(fs::weakly_canonical(file))) return;
    throw Error(Error::Code::forbidden,
                name + " is outside the folders that `faultline mcp --root` allows");
  };
  const fs::path whole = roots_.front() / path;
  require_below_a_root(whole, path);
  // Reading a pipe or a device might never end.
  if (!fs::is_regular_file(whole) && !fs::is_directory(whole)) {
    throw Error(Error::Code::not_found,
                concat({"there is no file or folder ", path, " in ", roots_.front().string()}));
  }
  std::string resolved = fs::canonical(whole);
  for (const Input& input : find_inputs({resolved})) require_below_a_root(input.path, input.path);
  return resolved;
}

OpenLogs LogFiles::open(const std::string& path, const std::string& baseline,
                        const std::string& outcome) const {
  LogOptions options{.logs = {resolve(path)}, .outcome = outcome, .limits = limits_};
  if (!baseline.empty()) options.baselines.push_back(resolve(baseline));
  LogsWithLines parsed = parse_logs_keeping_lines(options, rules_);
  for (LogReport& log : parsed.logs) {
    std::string_view name = log.file;
    if (consume(name, (roots_.front() / "").string())) log.file = std::string(name);
  }
  const auto find_lines = [lines = parsed.lines](std::size_t log, const std::string& text) {
    const Pattern wanted(literal_in_any_case(text));
    std::vector<LineNumber> found;
    lines->scan(log, 1, [&](LineNumber number, std::string_view line) {
      if (wanted.matches(line)) found.push_back(number);
      return found.size() < max_matches;
    });
    return found;
  };
  return {triage_with_lines(std::move(parsed), rules_), find_lines};
}

Records::Records(const ApiOptions& options)
    : options_(options), endpoint_(Endpoint::open(options, Store::Access::read, progress_)) {}

std::string Records::get(std::string_view path, Parameters parameters) const {
  parameters.emplace_back("project", options_.project);
  return endpoint_->call({.method = "GET", .target = api_target(path, parameters)}).body;
}

OpenLogs Records::open_run(std::uint64_t run, std::size_t max_failures) const {
  const std::string path = fmt::format("/runs/{}", run);
  api::StoredReport stored =
      api::decode_stored_report(get(path, {{"limit", std::to_string(max_failures)}}));
  OpenLogs opened;
  opened.unfetched_failures = stored.failure_count - stored.report.failures.size();
  opened.logs.push_back(std::move(stored.report));
  opened.problems = std::move(stored.problems);
  opened.read_lines = [this, path](std::size_t /*log*/, LineNumber first, LineNumber last) {
    return as_printed(
        get(path + "/log",
            {{"from", std::to_string(first)}, {"to", std::to_string(last)}, {"plain", "true"}}),
        first);
  };
  opened.find_lines = [this, path](std::size_t /*log*/, const std::string& text) {
    const std::string body =
        get(path + "/matches", {{"q", text}, {"limit", std::to_string(max_matches)}});
    return api::decode<api::Page<std::uint64_t>>(body).items;
  };
  return opened;
}

}  // namespace faultline::cli::mcp
