#include "faultline/log_parser.h"

#include <set>

#include "base/cores.h"
#include "parsers/core/log_pipeline.h"
#include "parsers/core/report_builder.h"

namespace faultline {

LogPipeline::LogPipeline(ParseOptions options, Scanning scanning)
    : options_(std::move(options)),
      queue_(rules_, scanning, [this](ScannedWindow& window) { read_window(window); }) {
  rules_.read_triggers({}, triggers_without_hits_);
}

LogReport LogPipeline::finish() {
  reader_.finish();
  windows_.flush();
  const LineNumber line_count = queue_.finish();
  if (options_.lines_only) return {.lines = line_count};
  Channel& main = channels_.main();
  main.spans().set_line(line_count);
  main.close(nullptr);
  log_state_.excerpts().end_window({});
  LogReport report = build_report(log_state_, *main.spans().root(), main.clues());
  report.lines = line_count;
  if (report.outcome == Outcome::failed) note_failed_sources(report);
  return report;
}

/// A prefix is no part of a message, yet it may say what failed, such as which package. So each
/// source with a failure is an unlisted error, which `check` looks for in trunk's log.
void LogPipeline::note_failed_sources(LogReport& report) const {
  std::set<std::string> noted;
  for (const Failure& failure : report.failures) {
    const std::string source = failure.flaky ? "" : prefix_finder_.source_of(failure);
    if (source.empty() || !noted.insert(source).second) continue;
    report.unlisted_errors.push_back(
        {failure.line, "a failure printed by " + source, Confidence::medium});
  }
  std::ranges::stable_sort(report.unlisted_errors, {}, &UnlistedError::line);
}

void LogPipeline::read_window(ScannedWindow& window) {
  if (options_.on_text) options_.on_text(window.text);
  const std::span<MarkedLine> lines = window.lines;
  const bool has_prefixes = prefix_finder_.search(lines);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    Line& line = lines[index].line;
    if (has_prefixes) strip_found_prefixes(index, line);
    read_line(line, window.hits_of(index));
  }
  channels_.end_window();
  log_state_.excerpts().end_window(lines);
}

/// If the prefixes name a source, its channel's span gets that name.
void LogPipeline::strip_found_prefixes(std::size_t index, Line& line) {
  std::string source = prefix_finder_.strip(index, line);
  Channel& channel = channels_[line.channel];
  if (!source.empty() && &channel != &channels_.main()) {
    channel.spans().root()->is_source = true;
    channel.spans().root()->name = std::move(source);
  }
}

void LogPipeline::read_line(const Line& line, Hits hits) {
  if (options_.on_line) options_.on_line(line.text);
  if (!line.job.empty() && line.job != job_) {
    job_ = line.job;
    channels_.main().begin_named_job(job_);
  }
  if (!hits.empty()) rules_.read_triggers(hits, triggers_);
  channels_[line.channel].read(line, hits.empty() ? triggers_without_hits_ : triggers_);
}

class LogParser::Pipeline : public LogPipeline {
 public:
  using LogPipeline::LogPipeline;
};

LogParser::LogParser(ParseOptions options) {
  // Callers that want only lines run on every core already.
  const bool has_spare_core = usable_cores() > 1 && !options.lines_only;
  pipeline_ = std::make_unique<Pipeline>(std::move(options),
                                         has_spare_core ? Scanning::ahead : Scanning::by_window);
}

LogParser::~LogParser() = default;

void LogParser::feed(std::string_view bytes) { pipeline_->feed(bytes); }
LogReport LogParser::finish() { return pipeline_->finish(); }

}  // namespace faultline
