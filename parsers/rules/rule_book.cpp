#include "parsers/rules/rule_book.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

/// Rules look at this much of a line, which bounds their time.
constexpr std::size_t max_matched_bytes = 4096;

}  // namespace

Clue Rule::clue_for(const Line& line) const {
  Clue clue = make_clue(line.text, line.number, strength, kind, id);
  clue.hint = hint;
  clue.stands_alone = stands_alone;
  clue.after_tests = after_tests;
  clue.is_heading = is_heading;
  clue.is_symptom = is_symptom;
  take_groups(*pattern, clip(line.text, max_matched_bytes), clue.message);
  return clue;
}

RuleBook::RuleBook(std::vector<Rule> rules, CustomRules custom,
                   std::vector<SecretRule> secret_rules)
    : rules_(std::move(rules)), custom_(std::move(custom)), secret_rules_(std::move(secret_rules)) {
  std::vector<Prefilter::Literal> literals;
  std::unordered_map<std::string_view, std::size_t> exact_indices;
  std::unordered_map<std::string_view, std::size_t> any_case_indices;
  const auto meaning_of = [&](std::string_view text, bool any_case = false) -> Meaning& {
    const auto [known, is_new] =
        (any_case ? any_case_indices : exact_indices).try_emplace(text, literals.size());
    if (is_new) {
      literals.push_back({std::string(text), any_case});
      meanings_.emplace_back();
    }
    return meanings_[known->second];
  };

  for (std::size_t index = 0; index < all_formats().size(); ++index) {
    for (const std::string_view trigger : all_formats()[index].triggers) {
      meaning_of(trigger).formats |= std::uint64_t{1} << index;
    }
  }
  for (const SecretMasker::Trigger& trigger : SecretMasker::triggers(secret_rules_)) {
    meaning_of(trigger.text, trigger.matches_any_case()).secrets |= trigger.type;
  }
  for (const Landmark& landmark : all_landmarks()) {
    meaning_of(landmark.literal).landmark = &landmark;
  }
  std::vector<const Pattern*> discounting_patterns;
  for (std::uint32_t index = 0; index < rules_.size(); ++index) {
    const Rule& rule = rules_[index];
    const auto is_too_short = [](const std::string& text) {
      return text.size() < Prefilter::min_literal_bytes;
    };
    if (rule.effect == Rule::Effect::ignore || rule.effect == Rule::Effect::harmless) {
      discounting_rules_.push_back(index);
      discounting_patterns.push_back(rule.pattern.get());
    } else if (rule.literals.empty() || std::ranges::any_of(rule.literals, is_too_short)) {
      unfiltered_rules_.push_back(index);
    } else {
      const bool any_case = rule.pattern->source().starts_with("(?i)");
      for (const std::string& text : rule.literals) {
        meaning_of(text, any_case).rules.push_back(index);
      }
    }
  }
  discounting_patterns_ = std::make_unique<PatternSet>(std::move(discounting_patterns));
  prefilter_ = std::make_unique<Prefilter>(std::move(literals));
}

const RuleBook& RuleBook::without_rules() const {
  std::call_once(once_, [this] {
    without_rules_ = std::make_unique<RuleBook>(std::vector<Rule>(), CustomRules(), secret_rules_);
  });
  return *without_rules_;
}

void RuleBook::read_triggers(std::span<const Prefilter::Hit> hits, Triggers& triggers) const {
  triggers.formats = 0;
  triggers.rules.clear();
  for (const std::uint32_t rule : unfiltered_rules_) triggers.rules.push_back(rule);
  for (const Prefilter::Hit hit : hits) {
    const Meaning& meaning = meanings_[hit.literal];
    triggers.formats |= meaning.formats;
    for (const std::uint32_t rule : meaning.rules) {
      const auto place = std::ranges::lower_bound(triggers.rules, rule);
      if (place == triggers.rules.end() || *place != rule) triggers.rules.insert(place, rule);
    }
  }
}

const Landmark* RuleBook::landmark_among(std::span<const Prefilter::Hit> hits) const {
  const Landmark* first = nullptr;
  for (const Prefilter::Hit hit : hits) {
    const Landmark* landmark = meanings_[hit.literal].landmark;
    if (landmark != nullptr && (first == nullptr || landmark < first)) first = landmark;
  }
  return first;
}

const Rule* RuleBook::first_match(std::string_view text, const Triggers& triggers) const {
  text = clip(text, max_matched_bytes);
  for (const std::uint32_t index : triggers.rules) {
    if (rules_[index].pattern->matches(text)) return &rules_[index];
  }
  return nullptr;
}

const Rule* RuleBook::discounting(std::string_view text, const Rule* match) const {
  const auto first = discounting_patterns_->first_match(clip(text, max_matched_bytes));
  if (!first) return nullptr;
  const Rule& rule = rules_[discounting_rules_[*first]];
  return match == nullptr || &rule < match ? &rule : nullptr;
}

}  // namespace faultline
