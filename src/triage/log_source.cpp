#include "triage/log_source.h"

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "parsers/input/archive.h"

namespace faultline {
namespace {

std::optional<LogReport> parse_entry(Archive& archive, const std::string& entry,
                                     ParseOptions options) {
  LogParser parser(std::move(options));
  bool is_parsing = false;
  try {
    for (std::string_view bytes; !(bytes = archive.read()).empty(); is_parsing = false) {
      is_parsing = true;
      parser.feed(bytes);
    }
    is_parsing = true;
    return parser.finish();
  } catch (const Error& error) {
    // An archive of logs often holds other things too.
    const bool is_no_log =
        error.code() == Error::Code::not_text || error.code() == Error::Code::invalid;
    if (entry.empty() || !is_parsing || !is_no_log) throw;
    return std::nullopt;
  }
}

}  // namespace

void read_logs(int descriptor, const LogVisitor& visitor, const ReadingLimits& limits) {
  Archive archive(descriptor, limits);
  std::uint64_t results = 0;
  bool found_any = false;
  while (const std::optional<std::string> entry = archive.next_entry()) {
    ParseOptions options = visitor.options_for(*entry);
    options.max_failures = limits.failures;
    options.max_xml_depth = limits.xml_depth;
    std::optional<LogReport> report = parse_entry(archive, *entry, std::move(options));
    if (report && !entry->empty()) results += report->failures.size() + report->results.size();
    if (results > limits.archive_results) {
      throw Error(Error::Code::too_large,
                  concat({"the archive holds more than ", counted(limits.archive_results, "result"),
                          ", the limit that --max-archive-results sets"}));
    }
    found_any = found_any || report.has_value();
    visitor.take(*entry, std::move(report));
  }
  if (!found_any) throw Error(Error::Code::not_text, "the archive holds no text file");
}

void JobLogs::add(std::string_view path) {
  static const Pattern whole_job(R"(^(.*/)?-?\d+_([^/]+)\.txt$)");
  if (const auto found = whole_job.find(path)) folders_.insert(concat({(*found)[1], (*found)[2]}));
}

bool JobLogs::is_repeated_by_one(std::string_view path) const {
  return contains(path, "/") && folders_.contains(path.substr(0, path.rfind('/')));
}

}  // namespace faultline
