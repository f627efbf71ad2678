#include "parsers/core/channel.h"

#include <bit>

#include "base/text.h"

namespace faultline {
namespace {

/// Whether a line that matches `rule`, which may be null, stays an error although it has a harmless
/// phrase. An outage does not, since a download that is being retried must excuse nothing.
bool outweighs_phrase(std::string_view text, const Rule* rule) {
  return rule != nullptr && rule->effect == Rule::Effect::clue &&
         (rule->strength >= Strength::error || contains(text, " error: ")) &&
         rule->kind != Kind::infrastructure;
}

}  // namespace

Channel::Channel(ChannelId id, Channels& channels, LogState& log_state, const RuleBook& rules,
                 SpanPtr parent)
    : id_(id),
      channels_(channels),
      log_state_(log_state),
      rules_(rules),
      parsers_(formats_.size()),
      spans_(log_state, clues_, rules, std::move(parent)) {}

void Channel::read(const Line& line, const Triggers& triggers) {
  spans_.set_line(line.number);
  clues_.begin_line();
  const FormatSet due = exclusive_parser_ != 0 ? exclusive_parser_ : triggers.formats | active_;
  if (due != 0 && run_parsers(line, due)) return;
  if (!clues_.has_clue_on(line.number) && clues_.continue_latest(line)) return;
  if (line.text.empty()) return;

  if (!triggers.rules.empty() || line.annotated || clues_.has_clue_on(line.number)) {
    apply_rules(line, triggers);
  }
  if (clues_.has_clue_on(line.number)) return clues_.set_latest_indent(indent_of(line.text));
  if (!is_blank(line.text.front())) log_state_.advance(line.text);
  clues_.remember_output(line, log_state_.position());
}

bool Channel::run_parsers(const Line& line, FormatSet due) {
  bool explained = false;
  for (; due != 0; due &= due - 1) {
    const int index = std::countr_zero(due);
    const FormatSet bit = FormatSet{1} << index;
    const Format& format = formats_[index];
    const bool is_runner = format.layer == Layer::runner;
    if (is_runner && capturing_runner_ != 0 && capturing_runner_ != bit) continue;

    if (!parsers_[index]) parsers_[index] = format.make(Sink(*this, index));
    const Next next = parsers_[index]->read(line);
    active_ = next == Next::await_trigger ? active_ & ~bit : active_ | bit;
    exclusive_parser_ = next == Next::capture_all ? bit : 0;
    if (is_runner) {
      capturing_runner_ = next == Next::capture ? bit : 0;
    } else if (next >= Next::capture) {
      if (format.layer != Layer::detail) return true;
      explained = true;
    }
  }
  return explained;
}

void Channel::apply_rules(const Line& line, const Triggers& triggers) {
  const Rule* rule = rules_.first_match(line.text, triggers);
  const bool is_clue = clues_.has_clue_on(line.number);
  if (rule == nullptr && !is_clue && !line.annotated) return;
  const Rule* discounting = rules_.discounting(line.text, rule);
  const bool has_phrase = discounting != nullptr && discounting->harmless == Harmless::phrase;
  if (discounting != nullptr && !(has_phrase && outweighs_phrase(line.text, rule))) {
    discount(line, rule, *discounting);
  } else if (is_clue) {
    if (rule != nullptr) refine_latest(*rule);
  } else if (rule == nullptr) {
    spans_.add(make_clue(line.text, line.number, Strength::vague, Kind::other, "annotation"),
               only_indented_details);
  } else if (rule->effect == Rule::Effect::recovery) {
    clues_.mark_survived(spans_.top_start());
  } else {
    if (line.text.starts_with("Caused by: ")) {
      clues_.name_root_cause(line.text, log_state_.position());
    }
    Clue clue = rule->clue_for(line);
    if (clue.message.location.empty() && clue.strength >= Strength::error) {
      clues_.take_location_above(line.number, clue.message);
    }
    // A compiler's or a linter's message loses nothing for a phrase that it happens to quote.
    if (has_phrase && !clue.stands_alone) clue.harmless = Harmless::phrase;
    spans_.add(std::move(clue), rule->details);
  }
}

/// Takes back any clue that a parser made of a line that is ignored or seems harmless. A line that
/// only seems harmless is kept as a guess.
void Channel::discount(const Line& line, const Rule* match, const Rule& discounting) {
  std::optional<Clue> clue;
  if (clues_.has_clue_on(line.number)) {
    clue = clues_.claim({clues_.mark().tick - 1});
  } else if (match != nullptr && match->effect == Rule::Effect::clue &&
             match->strength >= Strength::error) {
    clue = match->clue_for(line);
  }
  if (!clue || discounting.effect == Rule::Effect::ignore) return;
  clue->harmless = discounting.harmless;
  clue->is_only_a_guess = true;
  spans_.add(*std::move(clue), no_details);
}

/// Gives the clue that a parser made of this line the kind and hint of a rule that matches it too.
void Channel::refine_latest(const Rule& rule) {
  Clue& clue = clues_.clues().back();
  if (rule.effect == Rule::Effect::clue && clue.kind == Kind::other) {
    clue.kind = rule.kind;
    clue.hint = rule.hint;
    if (rule.strength == Strength::fatal) clue.strength = rule.strength;
  }
}

void Channel::finish_parser(std::size_t format) {
  if (const std::unique_ptr<Parser> parser = std::move(parsers_[format])) parser->finish();
  while (spans_.innermost_of(format) != nullptr) Sink(*this, format).end_span({});
  const FormatSet others = ~(FormatSet{1} << format);
  active_ &= others;
  capturing_runner_ &= others;
  exclusive_parser_ &= others;
}

void Channel::finish_parsers(Layer layer) {
  for (std::size_t format = 0; format < parsers_.size(); ++format) {
    if (parsers_[format] && formats_[format].layer == layer) finish_parser(format);
  }
}

void Channel::end_output() {
  finish_parsers(Layer::detail);
  finish_parsers(Layer::runner);
}

void Channel::end_programs() {
  finish_parsers(Layer::detail);
  // Drivers, innermost first, end the runners inside them with what they know.
  while (const std::optional<std::size_t> driver = spans_.top_owner()) finish_parser(*driver);
  finish_parsers(Layer::driver);
  if (this == &channels_.main()) channels_.merge_all();
  end_output();
}

void Channel::end_programs_inside(std::size_t format) {
  const Span* own = spans_.innermost_of(format);
  while (own != nullptr && spans_.top().get() != own) {
    const std::size_t inner = spans_.top_owner().value();
    // Finishing a driver ends all its spans, which must not include one around `own`.
    const bool surrounds = own->enclosing([&](const Span& span) {
      return span.format == formats_[inner].name;
    }) != nullptr;
    end_output();
    if (surrounds) {
      spans_.end(inner, {});
    } else {
      finish_parser(inner);
    }
  }
  end_output();
}

void Channel::read_quoted(std::string_view lines, const Line& line) {
  FormatSet runners = 0;
  for (std::size_t index = 0; index < formats_.size(); ++index) {
    if (formats_[index].layer == Layer::runner) runners |= FormatSet{1} << index;
  }
  for (const std::string_view text : split(lines, "\n")) {
    run_parsers({.text = trim_right(text), .raw = text, .number = line.number}, runners);
  }
  end_output();
}

void Channel::begin_job(std::string_view name) {
  end_programs();
  spans_.begin_job(name);
}

void Channel::begin_named_job(std::string_view name) {
  finish_parsers(Layer::ci_system);
  begin_job(name);
}

void Channel::close(SpanPtr parent) {
  finish_parsers(Layer::ci_system);
  end_programs();
  spans_.end_all(std::move(parent));
}

bool Channel::is_in_test_run() const {
  for (FormatSet rest = active_; rest != 0; rest &= rest - 1) {
    if (formats_[std::countr_zero(rest)].layer == Layer::runner) return true;
  }
  return exclusive_parser_ != 0;
}

void Channel::merge(ChannelId channel) {
  if (channel.source == id_.source) return;  // a nested run reuses the numbers of the outer one
  const std::unique_ptr<Channel> other = channels_.take(channel);
  if (!other) return;
  other->close(spans_.top());
  clues_.absorb(std::move(other->clues_), log_state_.position());
}

Channels::Channels(LogState& log_state, const RuleBook& rules)
    : log_state_(log_state), rules_(rules), main_({}, *this, log_state, rules, nullptr) {}

Channel& Channels::other(ChannelId id) {
  constexpr std::size_t max_channels = 512;
  if (const auto found = others_.find(id); found != others_.end()) return *found->second;
  if (others_.size() >= max_channels) return main_;
  std::unique_ptr<Channel>& channel = others_[id];
  channel = std::make_unique<Channel>(id, *this, log_state_, rules_, main_.spans().top());
  return *channel;
}

std::unique_ptr<Channel> Channels::take(ChannelId id) {
  auto node = others_.extract(id);
  return node ? std::move(node.mapped()) : nullptr;
}

void Channels::end_window() {
  main_.clues().copy_output();
  for (const auto& [id, channel] : others_) channel->clues().copy_output();
}

void Channels::merge_all() {
  while (!others_.empty()) main_.merge(others_.begin()->first);
}

}  // namespace faultline
