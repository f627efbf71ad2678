#include "parsers/core/lane.h"

#include <bit>

#include "base/text.h"

namespace faultline {

Lane::Lane(LaneId id, Lanes& lanes, Account& account, const RuleBook& rules, SpanPtr parent)
    : id_(id),
      lanes_(lanes),
      account_(account),
      rules_(rules),
      parsers_(formats_.size()),
      spans_(account, clues_, rules, std::move(parent)) {}

void Lane::read(const Line& line, const Cues& cues) {
  spans_.set_line(line.number);
  clues_.begin_line();
  if (run_parsers(line, owner_ != 0 ? owner_ : cues.formats | listening_)) return;
  if (!clues_.has_clue_on(line.number) && clues_.continue_latest(line)) return;
  if (line.text.empty()) return;

  if (!cues.rules.empty() || line.annotated || clues_.has_clue_on(line.number)) {
    apply_rules(line, cues);
  }
  if (clues_.has_clue_on(line.number)) return clues_.set_latest_indent(indent_of(line.text));
  if (!is_blank(line.text.front())) account_.advance();
  clues_.remember_output(line, account_.position());
}

bool Lane::run_parsers(const Line& line, FormatSet due) {
  bool explained = false;
  for (; due != 0; due &= due - 1) {
    const int index = std::countr_zero(due);
    const FormatSet bit = FormatSet{1} << index;
    const Format& format = formats_[index];
    const bool is_runner = format.layer == Layer::runner;
    if (is_runner && holder_ != 0 && holder_ != bit) continue;

    if (!parsers_[index]) parsers_[index] = format.make(Sink(*this, index));
    const Next next = parsers_[index]->read(line);
    listening_ = next == Next::sleep ? listening_ & ~bit : listening_ | bit;
    owner_ = next == Next::own ? bit : 0;
    if (is_runner) {
      holder_ = next == Next::hold ? bit : 0;
    } else if (next >= Next::hold) {
      if (format.layer != Layer::detail) return true;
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
    spans_.add(make_clue(line.text, line.number, Strength::vague, Kind::other, "annotation"), 0);
  } else if (rule->effect == Rule::Effect::recovery) {
    clues_.survive(spans_.top_start());
  } else {
    if (line.text.starts_with("Caused by: ")) {
      clues_.name_root_cause(line.text, account_.position());
    }
    Clue clue = rule->clue_for(line);
    if (clue.message.location.empty() && clue.strength >= Strength::error) {
      clues_.take_location_above(line.number, clue.message);
    }
    spans_.add(std::move(clue), rule->details);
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

void Lane::finish_parser(std::size_t format) {
  if (const std::unique_ptr<Parser> parser = std::move(parsers_[format])) parser->finish();
  while (spans_.innermost_of(format) != nullptr) Sink(*this, format).end_span({});
  const FormatSet others = ~(FormatSet{1} << format);
  listening_ &= others;
  holder_ &= others;
  owner_ &= others;
}

void Lane::finish_parsers(Layer layer) {
  for (std::size_t format = 0; format < parsers_.size(); ++format) {
    if (parsers_[format] && formats_[format].layer == layer) finish_parser(format);
  }
}

void Lane::end_output() {
  finish_parsers(Layer::detail);
  finish_parsers(Layer::runner);
}

void Lane::end_programs() {
  finish_parsers(Layer::detail);
  // Drivers, innermost first, end the runners inside them with what they know.
  while (const std::optional<std::size_t> driver = spans_.top_owner()) finish_parser(*driver);
  finish_parsers(Layer::driver);
  if (this == &lanes_.main()) lanes_.merge_all();
  end_output();
}

void Lane::end_programs_inside(std::size_t format) {
  const Span* own = spans_.innermost_of(format);
  while (own != nullptr && spans_.top().get() != own) {
    const std::size_t inner = spans_.top_owner().value();
    // Finishing a driver ends all its spans, which must not include one around `own`.
    const bool surrounds = own->enclosing([&](const Span& span) {
      return span.format == formats_[inner].name;
    }) != nullptr;
    end_output();
    surrounds ? spans_.end(inner, {}) : finish_parser(inner);
  }
  end_output();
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

void Lane::begin_job(std::string_view name) {
  end_programs();
  spans_.begin_job(name);
}

void Lane::begin_named_job(std::string_view name) {
  finish_parsers(Layer::ci_system);
  begin_job(name);
}

void Lane::close(SpanPtr parent) {
  finish_parsers(Layer::ci_system);
  end_programs();
  spans_.end_all(std::move(parent));
}

void Lane::merge(LaneId lane) {
  if (lane.source == id_.source) return;  // a nested run reuses the numbers of the outer one
  const std::unique_ptr<Lane> other = lanes_.take(lane);
  if (!other) return;
  other->close(spans_.top());
  clues_.absorb(std::move(other->clues_), account_.position());
}

Lanes::Lanes(Account& account, const RuleBook& rules)
    : account_(account), rules_(rules), main_({}, *this, account, rules, nullptr) {}

Lane& Lanes::operator[](LaneId id) {
  constexpr std::size_t max_lanes = 512;
  if (id.source == LaneId::Source::main) return main_;
  if (const auto found = others_.find(id); found != others_.end()) return *found->second;
  if (others_.size() >= max_lanes) return main_;
  return *(others_[id] = std::make_unique<Lane>(id, *this, account_, rules_, main_.spans().top()));
}

std::unique_ptr<Lane> Lanes::take(LaneId id) {
  auto node = others_.extract(id);
  return node ? std::move(node.mapped()) : nullptr;
}

void Lanes::merge_all() {
  while (!others_.empty()) main_.merge(others_.begin()->first);
}

}  // namespace faultline
