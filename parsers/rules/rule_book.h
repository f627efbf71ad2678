#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/custom_rules.h"
#include "parsers/cause/clue.h"
#include "parsers/input/landmarks.h"
#include "parsers/input/line.h"
#include "parsers/input/prefilter.h"
#include "parsers/input/secrets.h"

namespace faultline {

/// What a line that matches a pattern means. docs/rules.md describes the fields.
struct Rule {
  enum class Effect : std::uint8_t {
    /// The line may explain a failure.
    clue,
    /// The line is never a cause.
    ignore,
    /// The line is a cause only if nothing better explains the failure.
    harmless,
    /// The line shows that the script got over all errors so far.
    recovery,
  };

  std::string id;
  Effect effect = Effect::clue;
  std::shared_ptr<const Pattern> pattern;
  /// Every line that matches holds one of these literals. If there are none, every line is tried.
  std::vector<std::string> literals;
  Kind kind = Kind::other;
  Strength strength = Strength::fatal;
  bool stands_alone = false;
  bool after_tests = false;
  bool is_heading = false;
  bool is_symptom = false;
  /// Why the line is harmless, for a rule with that effect.
  Harmless harmless = Harmless::no;
  /// How many of the following lines belong to the message.
  int details = 0;
  std::string hint;
  /// Example lines that the rule must match, and that it must not. The built-in rules have them
  /// only in their files.
  std::vector<std::string> matches;
  std::vector<std::string> rejects;

  /// The clue for a line that matches `pattern`.
  Clue clue_for(const Line& line) const;
};

/// The formats and rules that are worth trying on one line, going by the literals in it.
struct Triggers {
  /// A bit per index in all_formats().
  std::uint64_t formats = 0;
  /// Indices of rules, ascending.
  std::vector<std::uint32_t> rules;
};

/// Rules in order of precedence, and the one prefilter that they share with formats and secrets.
class RuleBook {
 public:
  RuleBook(std::vector<Rule> rules, CustomRules custom, std::vector<SecretRule> secret_rules);

  std::span<const Rule> rules() const { return rules_; }
  const CustomRules& custom() const { return custom_; }
  std::span<const SecretRule> secret_rules() const { return secret_rules_; }
  const Prefilter& prefilter() const { return *prefilter_; }
  /// A book with the same secrets and no rules, whose prefilter hits far fewer lines.
  const RuleBook& without_rules() const;

  /// Replaces `triggers` with the formats and rules that one line's hits call for.
  void read_triggers(std::span<const Prefilter::Hit> hits, Triggers& triggers) const;
  /// The SecretMasker::Type bits of the secrets that the literal may start.
  unsigned secrets_at(Prefilter::Hit hit) const { return meanings_[hit.literal].secrets; }
  /// The first of all_landmarks() whose literal is among one line's hits, or null.
  const Landmark* landmark_among(std::span<const Prefilter::Hit> hits) const;
  /// The first triggered rule that matches `text`, or null. Rules that discount lines are not
  /// tried.
  const Rule* first_match(std::string_view text, const Triggers& triggers) const;
  /// The first rule that ignores the line or calls it harmless, or null. Only rules before `match`
  /// are tried, unless that is null. Such rules need no literals, since they see only lines that
  /// would otherwise count.
  const Rule* discounting(std::string_view text, const Rule* match) const;

 private:
  /// What one literal of the prefilter triggers.
  struct Meaning {
    std::uint64_t formats = 0;
    std::vector<std::uint32_t> rules;
    unsigned secrets = 0;
    const Landmark* landmark = nullptr;
  };

  std::vector<Rule> rules_;
  CustomRules custom_;
  std::vector<Meaning> meanings_;  // by literal
  /// The rules that have no usable literals, and so are tried on every line.
  std::vector<std::uint32_t> unfiltered_rules_;
  std::vector<std::uint32_t> discounting_rules_;
  std::unique_ptr<PatternSet> discounting_patterns_;  // of `discounting_rules_`
  std::unique_ptr<Prefilter> prefilter_;
  std::vector<SecretRule> secret_rules_;
  /// Guards the one write to `without_rules_`, which is null until it is first asked for.
  mutable std::once_flag once_;
  mutable std::unique_ptr<RuleBook> without_rules_;
};

}  // namespace faultline
