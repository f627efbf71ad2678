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

/// One program's output, with parsers of its own, so that interleaved programs do not mix.
class Channel {
 public:
  /// `parent` is the span that the output appears in, and is null for the main channel.
  Channel(ChannelId id, Channels& channels, LogState& log_state, const RuleBook& rules, SpanPtr parent);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() = default;

  void read(const Line& line, const Triggers& triggers);
  /// Finishes every parser, and starts afresh in a job with this name.
  void begin_named_job(std::string_view name);
  /// Finishes every parser and span. What the channel held becomes part of `parent`, if there is one.
  void close(SpanPtr parent);

  // For Sink, which describes most of these.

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

  /// True if a parser kept the line from the rules.
  bool run_parsers(const Line& line, FormatSet due);
  void apply_rules(const Line& line, const Triggers& triggers);
  void refine_latest(const Rule& rule);
  void finish_parser(std::size_t format);
  void finish_parsers(Layer layer);

  ChannelId id_;
  Channels& channels_;
  LogState& log_state_;
  const RuleBook& rules_;
  std::span<const Format> formats_ = all_formats();
  std::vector<std::unique_ptr<Parser>> parsers_;  // made when first triggered
  FormatSet active_ = 0;
  FormatSet capturing_runner_ = 0;  // the runner that keeps lines from the others
  FormatSet exclusive_parser_ = 0;   // the parser that keeps lines from all others
  ClueList clues_;
  OpenSpans spans_;
};

/// The channels of one log.
class Channels {
 public:
  Channels(LogState& log_state, const RuleBook& rules);

  Channel& main() { return main_; }
  /// Past a few hundred open channels, further ones share the main channel.
  Channel& operator[](ChannelId id);
  /// Null if there is no such channel.
  std::unique_ptr<Channel> take(ChannelId id);
  /// Merges all the others into the main channel.
  void merge_all();

 private:
  LogState& log_state_;
  const RuleBook& rules_;
  Channel main_;
  std::map<ChannelId, std::unique_ptr<Channel>> others_;
};

}  // namespace faultline
