#include "parsers/core/lane.h"

#include <bit>

#include "model/text.h"

namespace faultline {
namespace {

/// Most checkers print a place and a complaint. Anywhere in a log that is too common to mean much,
/// but among a step's last lines it says more than the rest.
void notice_complaint(Clue& output) {
  static const Pattern complaint(
      R"(^(?P<file>(?:[A-Z]:)?[^\s:]*(?:\.[A-Za-z]\w*|file)):(?P<line>\d+)(?::[\d-]+:? *|:? +)(?P<gist>[\w"'`(\[-].* .*[^:])$)");
  static const Pattern aside(
      R"(:\d+:? +(warning|note|\w+Warning): |:\d+:in |^[\w.-]+\.(com|org|net|io):)");
  const std::string_view text = output.message.text;
  if (!aside.matches(text) && take_groups(complaint, text, output.message)) {
    output.strength = Strength::vague;
  }
}

}  // namespace

Lane::Lane(LaneId id, Lanes& lanes, Findings& findings, const RuleBook& rules)
    : id_(id), lanes_(lanes), findings_(findings), rules_(rules), parsers_(formats_.size()) {}

void Lane::read(const Line& line, const Cues& cues) {
  line_number_ = line.number;
  clues_.begin_line();
  if (run_parsers(line, cues.formats | listening_)) return;
  if (!clues_.has_clue_on(line.number) && clues_.continue_latest(line)) return;
  if (line.text.empty()) return;

  if (!cues.rules.empty() || line.annotated || clues_.has_clue_on(line.number)) {
    apply_rules(line, cues);
  }
  if (clues_.has_clue_on(line.number)) return clues_.set_latest_indent(indent_of(line.text));
  if (!is_blank(line.text.front())) findings_.advance();
  clues_.remember_output(line, findings_.position());
}

bool Lane::run_parsers(const Line& line, FormatSet due) {
  bool explained = false;
  for (; due != 0; due &= due - 1) {
    const int index = std::countr_zero(due);
    const FormatSet bit = FormatSet{1} << index;
    const Format& format = formats_[index];
    const bool is_runner = format.layer == Layer::runner;
    if (is_runner && holder_ != 0 && holder_ != bit) continue;

    if (!parsers_[index]) parsers_[index] = format.make(*this);
    const Next next = parsers_[index]->read(line);
    listening_ = next == Next::sleep ? listening_ & ~bit : listening_ | bit;
    if (is_runner) {
      holder_ = next == Next::hold ? bit : 0;
    } else if (next == Next::hold) {
      if (format.layer == Layer::carrier) return true;
      explained = true;
    }
  }
  return explained;
}

void Lane::apply_rules(const Line& line, const Cues& cues) {
  const Rule* rule = rules_.first_match(line.text, cues);
  const bool is_clue = clues_.has_clue_on(line.number);
  if (rule == nullptr && !is_clue && !line.annotated) return;
  if (rules_.ignoring(line.text, rule) != nullptr) {
    if (is_clue) clues_.claim({clues_.mark().tick - 1});
  } else if (is_clue) {
    if (rule != nullptr) refine_latest(*rule);
  } else if (rule == nullptr) {
    add(make_clue(line.text, line.number, Strength::vague, Kind::other, "annotation"), 0);
  } else if (rule->effect == Rule::Effect::recovery) {
    survive(step_start_);
  } else {
    if (line.text.starts_with("Caused by: ")) {
      clues_.name_root_cause(line.text, findings_.position());
    }
    Clue clue = rule->clue_for(line);
    if (clue.message.location.empty() && clue.strength >= Strength::error) {
      clues_.take_location_above(line.number, clue.message);
    }
    add(std::move(clue), rule->details);
  }
}

/// A parser has made a clue of the line, and a rule knows what sort of error it states.
void Lane::refine_latest(const Rule& rule) {
  Clue& clue = clues_.clues().back();
  if (rule.effect == Rule::Effect::clue && clue.kind == Kind::other) {
    clue.kind = rule.kind;
    clue.hint = rule.hint;
    if (rule.strength == Strength::fatal) clue.strength = rule.strength;
  }
}

void Lane::fail_test(Failure failure) {
  constexpr std::size_t max_remembered = 10'000;
  if (failed_tests_.size() < max_remembered) failed_tests_.push_back(failure.test);
  if (failure.line == 0) failure.line = line_number_;
  findings_.add_failure(std::move(failure));
}

void Lane::add(Clue clue, int details) {
  if (clue.line == 0) clue.line = line_number_;
  clue.position = findings_.position();
  clue.step = findings_.step();
  // Two exit codes are one problem only if they come from the same step.
  if (clue.message.site.empty()) clue.message.site = clue.step->name;
  clues_.add(std::move(clue), details);
}

std::optional<Clue> Lane::last_output(Mark mark) const {
  std::vector<Clue> lines = clues_.last_output(mark);
  if (lines.empty()) return std::nullopt;
  return std::move(lines.back());
}

void Lane::survive(Mark mark) {
  // Marking each clue once keeps a log with many recoveries linear.
  if (mark.tick > step_start_.tick) return clues_.survive(mark);
  clues_.survive({std::max(mark.tick, survived_until_.tick)});
  survived_until_ = {clues_.mark().tick - 1};
}

void Lane::finish_parsers(Layer layer) {
  for (std::size_t index = 0; index < parsers_.size(); ++index) {
    if (!parsers_[index] || formats_[index].layer != layer) continue;
    std::exchange(parsers_[index], nullptr)->finish();
    listening_ &= ~(FormatSet{1} << index);
  }
}

void Lane::end_output() {
  finish_parsers(Layer::detail);
  finish_parsers(Layer::runner);
  holder_ = 0;
}

void Lane::read_quoted(std::string_view lines, const Line& line) {
  FormatSet runners = 0;
  for (std::size_t index = 0; index < formats_.size(); ++index) {
    if (formats_[index].layer == Layer::runner) runners |= FormatSet{1} << index;
  }
  for (const std::string_view text : split(lines, "\n")) {
    run_parsers({.text = trim_right(text), .raw = text, .number = line.number}, runners);
  }
  end_output();
}

void Lane::end_all_output() {
  if (this == &lanes_.main()) lanes_.merge_all();
  end_output();
}

void Lane::close() {
  finish_parsers(Layer::detail);
  // Carriers, innermost first, end the runners inside them with what they know.
  for (std::size_t index = parsers_.size(); index-- > 0;) {
    if (parsers_[index] && formats_[index].layer == Layer::carrier) parsers_[index]->finish();
  }
  end_all_output();
}

void Lane::merge(LaneId lane) {
  if (lane.source == id_.source) return;  // a nested run reuses the numbers of the outer one
  const std::unique_ptr<Lane> other = lanes_.take(lane);
  if (!other) return;
  other->close();
  clues_.absorb(std::move(other->clues_), findings_.position());
  for (std::string& test : other->failed_tests_) failed_tests_.push_back(std::move(test));
}

void Lane::keep_last_output() {
  for (Clue& output : clues_.last_output(step_start_)) {
    // A warning is no error, but may be all that a failing tool said.
    const Rule* ignoring = rules_.ignoring(output.message.text, nullptr);
    if (ignoring != nullptr && ignoring->id != "warning") continue;
    notice_complaint(output);
    output.step = findings_.step();
    clues_.add(std::move(output), -1);
  }
}

void Lane::begin_step(Step step) {
  end_all_output();
  Step& previous = *findings_.step();
  if (previous.state == Step::State::open) {
    // If the job is known to have failed and no step says so, the last real one is the suspect.
    if (step.is_cleanup && !previous.is_cleanup) keep_last_output();
    survive(step_start_);
    previous.state = Step::State::passed;
    previous.end = findings_.position();
  }
  step.start = findings_.position();
  findings_.set_step(std::make_shared<Step>(std::move(step)));
  step_start_ = mark();
}

void Lane::fail_step() {
  end_all_output();
  Step& step = *findings_.step();
  if (step.state == Step::State::failed) return;
  keep_last_output();
  step.state = Step::State::failed;
  step.end = findings_.position();
  step.failed_at = line_number_;
}

Lanes::Lanes(Findings& findings, const RuleBook& rules)
    : findings_(findings), rules_(rules), main_({}, *this, findings, rules) {}

Lane& Lanes::operator[](LaneId id) {
  constexpr std::size_t max_lanes = 512;
  if (id.source == LaneId::Source::main) return main_;
  if (const auto found = others_.find(id); found != others_.end()) return *found->second;
  if (others_.size() >= max_lanes) return main_;
  return *(others_[id] = std::make_unique<Lane>(id, *this, findings_, rules_));
}

std::unique_ptr<Lane> Lanes::take(LaneId id) {
  auto node = others_.extract(id);
  return node ? std::move(node.mapped()) : nullptr;
}

void Lanes::merge_all() {
  while (!others_.empty()) main_.merge(others_.begin()->first);
}

}  // namespace faultline
