#include "tests/fuzz/targets.h"

#include <simdjson.h>
#include <stdexcept>

#include "base/text.h"
#include "faultline/error.h"
#include "faultline/log_parser.h"
#include "faultline/triage.h"
#include "parsers/core/parser.h"
#include "parsers/input/line_reader.h"
#include "tests/support/reference_parsing.h"

namespace faultline {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// What `read` makes of the input in chunks of `size`, unless it refuses it.
template <typename Read>
auto unless_refused(Read read, std::string_view input, std::size_t size) {
  std::vector<std::string_view> chunks;
  for (std::size_t at = 0; at < input.size(); at += size) chunks.push_back(input.substr(at, size));
  try {
    return std::optional(read(chunks));
  } catch (const Error&) {
    return std::optional<decltype(read(chunks))>();
  }
}

std::string lines_of(const std::vector<std::string_view>& chunks) {
  std::string lines;
  LineReader reader([&](std::string_view block) { lines += block; });
  for (const std::string_view chunk : chunks) reader.feed(chunk);
  reader.finish();
  return lines;
}

LogReport report_on(const std::vector<std::string_view>& chunks, const Rules& rules) {
  LogParser parser({.rules = rules, .keep_results = true});
  for (const std::string_view chunk : chunks) parser.feed(chunk);
  LogReport report = parser.finish();
  triage({&report, 1}, rules);
  return report;
}

bool fuzz_line_reader(std::string_view input) {
  const auto lines = unless_refused(lines_of, input, input.size());
  require(lines == unless_refused(lines_of, input, 7), "chunks make no difference");
  if (!lines) return false;
  require(simdjson::validate_utf8(*lines), "lines are UTF-8");
  require(lines->ends_with('\n'), "lines are whole");
  return true;
}

bool fuzz_line_prefixes(std::string_view input) {
  const auto read = [](const auto& chunks) { return report_on(chunks, {}); };
  const auto report = unless_refused(read, input, input.size());
  require(report == unless_refused(read, input, 7), "chunks make no difference");
  return report.has_value();
}

bool fuzz_scanning(std::string_view input) {
  const auto parse = [&](Scanning scanning) {
    const auto read = [&](const auto& /*chunks*/) { return parse_with(scanning, input); };
    return unless_refused(read, input, input.size());
  };
  const auto parsed = parse(Scanning::by_window);
  require(parsed == parse(Scanning::by_line), "the fast scan agrees with the reference");
  return parsed.has_value();
}

bool fuzz_rules_file(std::string_view input) {
  std::optional<Rules> rules;
  try {
    rules = Rules::parse(input, "fuzz.toml");
  } catch (const Error& error) {
    require(contains(error.what(), ":"), "a refusal says where");
    return true;
  }
  report_on({"a.c:1: kiln cracked on shelf two\nerror: too hot for cone 6\nretrying\n"}, *rules);
  return true;
}

bool fuzz_format(const Format& format, std::string_view input) {
  // Without a trigger the parser is never started.
  if (std::ranges::none_of(format.triggers,
                           [&](auto trigger) { return contains(input, trigger); })) {
    return false;
  }
  const auto report =
      unless_refused([](const auto& chunks) { return report_on(chunks, {}); }, input, input.size());
  if (!report) return false;
  require(!report->cause || *report->cause < report->failures.size(), "the cause is a failure");
  for (const Failure& failure : report->failures) {
    require(failure.line <= report->lines, "a failure is on a line of the log");
    require(simdjson::validate_utf8(failure.test), "names are UTF-8");
    require(simdjson::validate_utf8(failure.message.text), "messages are UTF-8");
  }
  return true;
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> targets{{"line-reader", fuzz_line_reader},
                                  {"line-prefixes", fuzz_line_prefixes},
                                  {"scanning", fuzz_scanning},
                                  {"rules-file", fuzz_rules_file}};
  for (const Format& format : all_formats()) {
    targets.push_back({format.name, std::bind_front(fuzz_format, std::cref(format))});
  }
  return targets;
}

}  // namespace faultline
