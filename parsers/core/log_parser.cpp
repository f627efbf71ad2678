#include "faultline/log_parser.h"

#include <set>

#include "base/text.h"
#include "parsers/core/channel.h"
#include "parsers/core/report_builder.h"
#include "parsers/input/line_cleaner.h"
#include "parsers/input/line_reader.h"
#include "parsers/input/line_windows.h"
#include "parsers/input/prefix_finder.h"
#include "parsers/input/secrets.h"

namespace faultline {
namespace {

using Hits = std::span<const Prefilter::Hit>;

/// Removes and returns the hits before `offset`.
Hits consume_hits(Hits& hits, std::size_t offset) {
  std::size_t count = 0;
  while (count < hits.size() && hits[count].offset < offset) ++count;
  return std::exchange(hits, hits.subspan(count)).first(count);
}

}  // namespace

/// bytes -> windows of lines -> secrets masked -> prefixes stripped -> channels
class LogParser::Pipeline {
 public:
  explicit Pipeline(ParseOptions options) : options_(std::move(options)) {}

  void feed(std::string_view bytes) { reader_.feed(bytes); }

  LogReport finish() {
    reader_.finish();
    windows_.flush();
    Channel& main = channels_.main();
    main.spans().set_line(line_cleaner_.count());
    main.close(nullptr);
    log_state_.excerpts().end_window({});
    LogReport report = build_report(log_state_, *main.spans().root(), main.clues());
    report.lines = line_cleaner_.count();
    if (report.outcome == Outcome::failed) note_failed_sources(report);
    return report;
  }

 private:
  /// A prefix is no part of a message, yet it may say what failed, such as which package. So each
  /// source with a failure is an unlisted error, which `check` looks for in trunk's log.
  void note_failed_sources(LogReport& report) const {
    std::set<std::string> noted;
    for (const Failure& failure : report.failures) {
      const std::string source = failure.flaky ? "" : prefix_finder_.source_of(failure);
      if (source.empty() || !noted.insert(source).second) continue;
      report.unlisted_errors.push_back(
          {failure.line, "a failure printed by " + source, Confidence::medium});
    }
    std::ranges::stable_sort(report.unlisted_errors, {}, &UnlistedError::line);
  }

  void read_block(std::string_view block) {
    rules_.prefilter().scan(block, block_hits_);
    if (mask_secrets(block)) {
      block = masked_;
      rules_.prefilter().scan(block, block_hits_);
    }
    if (options_.on_text) options_.on_text(block);
    split_into_lines(block);
    const bool has_prefixes = prefix_finder_.search(lines_);
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      Line& line = lines_[index].line;
      if (has_prefixes) strip_found_prefixes(index, line);
      read_line(line, {hits_.begin() + hit_starts_[index], hits_.begin() + hit_starts_[index + 1]});
    }
    log_state_.excerpts().end_window(lines_);
  }

  /// Fills `lines_`, `hits_` and `hit_starts_`.
  void split_into_lines(std::string_view block) {
    lines_.clear();
    hits_.clear();
    hit_starts_.assign(1, 0);
    Hits rest = block_hits_;
    line_cleaner_.clean(block, [&](const Line& line) {
      Hits hits = consume_hits(rest, line.raw.end() - block.begin());
      // Colour may have split a literal.
      if (const std::string* rendered = line_cleaner_.rendered()) {
        rules_.prefilter().scan(*rendered, line_hits_);
        hits = line_hits_;
      }
      hits_.insert(hits_.end(), hits.begin(), hits.end());
      lines_.push_back({line, rules_.landmark_among(hits), line_cleaner_.was_redrawn()});
      hit_starts_.push_back(static_cast<std::uint32_t>(hits_.size()));
    });
  }

  /// If the prefixes name a source, its channel's span gets that name.
  void strip_found_prefixes(std::size_t index, Line& line) {
    std::string source = prefix_finder_.strip(index, line);
    Channel& channel = channels_[line.channel];
    if (!source.empty() && &channel != &channels_.main()) {
      channel.spans().root()->is_source = true;
      channel.spans().root()->name = std::move(source);
    }
  }

  /// If the block holds a secret, puts a copy without it in `masked_` and returns true.
  bool mask_secrets(std::string_view block) {
    const auto is_trigger = [this](Prefilter::Hit hit) { return rules_.secrets_at(hit) != 0; };
    masked_.clear();
    std::size_t copied_to = 0;
    Hits hits = block_hits_;
    for (std::size_t start = 0; start < block.size();) {
      if (!secrets_.needs_next_line()) {
        hits = {std::ranges::find_if(hits, is_trigger), hits.end()};
        if (hits.empty()) break;
        start = block.rfind('\n', hits.front().offset) + 1;
      }
      const std::size_t end = block.find('\n', start);
      unsigned types = 0;
      for (const Prefilter::Hit hit : consume_hits(hits, end)) types |= rules_.secrets_at(hit);
      if (const auto safe = secrets_.mask(block.substr(start, end - start), types)) {
        masked_.append(block.substr(copied_to, start - copied_to)).append(*safe);
        copied_to = end;
      }
      start = end + 1;
    }
    if (copied_to > 0) masked_ += block.substr(copied_to);
    return copied_to > 0;
  }

  void read_line(const Line& line, Hits hits) {
    if (options_.on_line) options_.on_line(line.text);
    if (!line.job.empty() && line.job != job_) {
      job_ = line.job;
      channels_.main().begin_named_job(job_);
    }
    rules_.read_triggers(hits, triggers_);
    channels_[line.channel].read(line, triggers_);
  }

  ParseOptions options_;
  const RuleBook& rules_ = options_.rules.book();
  LineReader reader_{[this](std::string_view block) { windows_.feed(block); }};
  LineWindows windows_{[this](std::string_view window) { read_block(window); }};
  std::vector<Prefilter::Hit> block_hits_;
  std::vector<Prefilter::Hit> line_hits_;
  SecretMasker secrets_{rules_.secret_rules()};
  LineCleaner line_cleaner_;
  /// The window's lines, and their hits. Line i has the hits from `hit_starts_[i]` up to the next
  /// line's start.
  std::vector<MarkedLine> lines_;
  std::vector<Prefilter::Hit> hits_;
  std::vector<std::uint32_t> hit_starts_;
  PrefixFinder prefix_finder_{[this](ChannelId id) { return channels_[id].is_in_test_run(); }};
  LogState log_state_{options_};
  Channels channels_{log_state_, rules_};
  std::string job_;  // as the last line with a column for it named it
  std::string masked_;
  Triggers triggers_;
};

LogParser::LogParser(ParseOptions options)
    : pipeline_(std::make_unique<Pipeline>(std::move(options))) {}
LogParser::~LogParser() = default;

void LogParser::feed(std::string_view bytes) { pipeline_->feed(bytes); }
LogReport LogParser::finish() { return pipeline_->finish(); }

}  // namespace faultline
