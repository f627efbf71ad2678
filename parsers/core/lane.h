#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "parsers/cause/clue_list.h"
#include "parsers/core/account.h"
#include "parsers/core/open_spans.h"
#include "parsers/core/parser.h"
#include "parsers/rules/rule_book.h"

namespace faultline {

class Lanes;

/// One program's output, with parsers of its own, so that interleaved programs do not mix.
class Lane {
 public:
  /// `parent` is the span that the output appears in, and is null for the main lane.
  Lane(LaneId id, Lanes& lanes, Account& account, const RuleBook& rules, SpanPtr parent);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() = default;

  void read(const Line& line, const Cues& cues);
  /// Finishes every parser, and starts afresh in a job with this name.
  void begin_named_job(std::string_view name);
  /// Finishes every parser and span. What the lane held becomes part of `parent`, if there is one.
  void close(SpanPtr parent);

  // For Sink, which describes most of these.

  Account& account() { return account_; }
  ClueList& clues() { return clues_; }
  OpenSpans& spans() { return spans_; }
  bool is_held_by_runner() const { return holder_ != 0; }
  void begin_job(std::string_view name);
  void end_output();
  /// Finishes all that runs inside a CI system's step.
  void end_programs();
  /// Finishes all that runs inside the innermost span of a driver.
  void end_programs_inside(std::size_t format);
  void read_quoted(std::string_view lines, const Line& line);
  void merge(LaneId lane);

 private:
  using FormatSet = std::uint64_t;  // a bit per index in all_formats()

  /// True if a parser kept the line from the rules.
  bool run_parsers(const Line& line, FormatSet due);
  void apply_rules(const Line& line, const Cues& cues);
  void refine_latest(const Rule& rule);
  void finish_parser(std::size_t format);
  void finish_parsers(Layer layer);

  LaneId id_;
  Lanes& lanes_;
  Account& account_;
  const RuleBook& rules_;
  std::span<const Format> formats_ = all_formats();
  std::vector<std::unique_ptr<Parser>> parsers_;  // made when first cued
  FormatSet listening_ = 0;
  FormatSet holder_ = 0;  // the runner that keeps lines from the others
  FormatSet owner_ = 0;   // the parser that keeps lines from all others
  ClueList clues_;
  OpenSpans spans_;
};

/// The lanes of one log.
class Lanes {
 public:
  Lanes(Account& account, const RuleBook& rules);

  Lane& main() { return main_; }
  /// Past a few hundred open lanes, further ones share the main lane.
  Lane& operator[](LaneId id);
  /// Null if there is no such lane.
  std::unique_ptr<Lane> take(LaneId id);
  /// Merges all the others into the main lane.
  void merge_all();

 private:
  Account& account_;
  const RuleBook& rules_;
  Lane main_;
  std::map<LaneId, std::unique_ptr<Lane>> others_;
};

}  // namespace faultline
