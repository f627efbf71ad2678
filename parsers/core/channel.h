#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "parsers/cause/clue_list.h"
#include "parsers/core/log_state.h"
#include "parsers/core/open_spans.h"
#include "parsers/core/parser.h"
#include "parsers/rules/rule_book.h"

namespace faultline {

class Channels;

/// The output of one program, where a log interleaves several, as `ctest -V -j` and BuildKit do.
/// Each channel has its own parsers, clues and open spans, so that the programs do not mix. All
/// other lines belong to the main channel.
class Channel {
 public:
  /// `parent` is the span that the output appears in, and is null for the main channel.
  Channel(ChannelId id, Channels& channels, LogState& log_state, const RuleBook& rules,
          SpanPtr parent);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() = default;

  /// Offers a line to the parsers that are active or that it triggers, and then to the rules.
  void read(const Line& line, const Triggers& triggers);
  /// Finishes every parser, and starts afresh in a job with this name.
  void begin_named_job(std::string_view name);
  /// Finishes every parser and span. The channel's spans become part of `parent`, unless it is
  /// null.
  void close(SpanPtr parent);
  /// Whether a runner is waiting for more of its output, or a parser has all lines to itself.
  bool is_in_test_run() const;

  // The rest is called by Sink, and sink.h describes what has no comment here.

  LogState& log_state() { return log_state_; }
  ClueList& clues() { return clues_; }
  OpenSpans& spans() { return spans_; }
  bool is_captured_by_runner() const { return capturing_runner_ != 0; }
  void begin_job(std::string_view name);
  void end_output();
  /// Finishes all that runs inside a CI system's step.
  void end_programs();
  /// Finishes all that runs inside the innermost span of a driver.
  void end_programs_inside(std::size_t format);
  void read_quoted(std::string_view lines, const Line& line);
  void merge(ChannelId channel);

 private:
  using FormatSet = std::uint64_t;  // a bit per index in all_formats()

  /// Offers the line to the formats in `due`. Returns true if one of them kept it from the rules.
  bool run_parsers(const Line& line, FormatSet due);
  void apply_rules(const Line& line, const Triggers& triggers);
  void discount(const Line& line, const Rule* match, const Rule& discounting);
  void refine_latest(const Rule& rule);
  void finish_parser(std::size_t format);
  void finish_parsers(Layer layer);

  ChannelId id_;
  Channels& channels_;
  LogState& log_state_;
  const RuleBook& rules_;
  std::span<const Format> formats_ = all_formats();
  /// By format. A parser is null until its format is triggered, and again once it has finished.
  std::vector<std::unique_ptr<Parser>> parsers_;
  /// The parsers that asked for the next line, whatever it holds.
  FormatSet active_ = 0;
  /// The runner that keeps lines from other runners (Next::capture), or 0.
  FormatSet capturing_runner_ = 0;
  /// The parser that keeps lines from all others (Next::capture_all), or 0.
  FormatSet exclusive_parser_ = 0;
  ClueList clues_;
  OpenSpans spans_;
};

/// Owns the channels of one log.
class Channels {
 public:
  Channels(LogState& log_state, const RuleBook& rules);

  Channel& main() { return main_; }
  /// The channel with this id, opened if need be. Past a few hundred open channels, further ids get
  /// the main one.
  Channel& operator[](ChannelId id) {
    return id.source == ChannelId::Source::main ? main_ : other(id);
  }
  /// Removes a channel and hands it to the caller. Null if there is no such channel.
  std::unique_ptr<Channel> take(ChannelId id);
  /// Merges every other channel into the main one.
  void merge_all();
  /// Call it before the lines that the channels have read are destroyed.
  void end_window();

 private:
  Channel& other(ChannelId id);

  LogState& log_state_;
  const RuleBook& rules_;
  Channel main_;
  std::map<ChannelId, std::unique_ptr<Channel>> others_;
};

}  // namespace faultline
