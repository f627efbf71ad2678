#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "parsers/core/clue_list.h"
#include "parsers/core/parser.h"
#include "parsers/core/rule_book.h"

namespace faultline {

class Lanes;

/// One program's output, with parsers of its own, so that interleaved programs do not mix.
class Lane final : public Sink {
 public:
  Lane(LaneId id, Lanes& lanes, Findings& findings, const RuleBook& rules);

  void read(const Line& line, const Cues& cues);
  /// Finishes every parser.
  void close();
  ClueList& clue_list() { return clues_; }

  using Sink::add;
  using Sink::fail_test;
  Findings& log() override { return findings_; }
  void fail_test(Failure failure) override;
  std::vector<std::string> take_failed_tests() override { return std::exchange(failed_tests_, {}); }
  void add(Clue clue, int details) override;
  Mark mark() const override { return clues_.mark(); }
  std::optional<Clue> claim(Mark mark) override { return clues_.claim(mark); }
  std::optional<Clue> claim_passed(Mark mark) override { return clues_.claim_passed(mark); }
  std::optional<Clue> last_output(Mark mark) const override;
  void survive(Mark mark) override;
  void end_output() override;
  void read_quoted(std::string_view lines, const Line& line) override;
  void merge(LaneId lane) override;
  void begin_step(Step step) override;
  void fail_step() override;

  /// Keeps the present step's last lines as clues of last resort.
  void keep_last_output();

 private:
  using FormatSet = std::uint64_t;  // a bit per index in all_formats()

  /// True if a parser kept the line from the rules.
  bool run_parsers(const Line& line, FormatSet due);
  void apply_rules(const Line& line, const Cues& cues);
  void refine_latest(const Rule& rule);
  void finish_parsers(Layer layer);
  void end_all_output();

  LaneId id_;
  Lanes& lanes_;
  Findings& findings_;
  const RuleBook& rules_;
  std::span<const Format> formats_ = all_formats();
  std::vector<std::unique_ptr<Parser>> parsers_;  // made when first cued
  FormatSet listening_ = 0;
  FormatSet holder_ = 0;  // the runner that keeps lines from the others
  ClueList clues_;
  Mark step_start_;
  Mark survived_until_;
  LineNumber line_number_ = 0;
  std::vector<std::string> failed_tests_;
};

/// The lanes of one log.
class Lanes {
 public:
  Lanes(Findings& findings, const RuleBook& rules);

  Lane& main() { return main_; }
  /// Past a few hundred open lanes, further ones share the main lane.
  Lane& operator[](LaneId id);
  /// Null if there is no such lane.
  std::unique_ptr<Lane> take(LaneId id);
  /// Merges all the others into the main lane.
  void merge_all();

 private:
  Findings& findings_;
  const RuleBook& rules_;
  Lane main_;
  std::map<LaneId, std::unique_ptr<Lane>> others_;
};

}  // namespace faultline
