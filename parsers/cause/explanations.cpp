#include "parsers/cause/explanations.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <unordered_map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/cause/wording.h"

namespace faultline {
namespace {

using Clues = std::vector<const ScoredClue*>;

/// Tests print errors all the time, and their runner has the last word on those.
bool is_test_output(const Clue& clue) {
  if (!clue.span->runs_tests || clue.after_tests || clue.overrules_pass) return false;
  const Ending& ending = clue.span->ending;
  if (ending.totals || clue.span->outcome != Outcome::unknown) return true;
  return ending.cut_short && !clue.is_death() && clue.kind != Kind::infrastructure &&
         !clue.spares_test;
}

/// Whether the clue counts against a span that failed, although another failure explains it.
bool is_open_question(const ScoredClue& scored) {
  const Clue& clue = *scored.clue;
  const Span& step = clue.span->step();
  const bool is_afterwards =
      step.outcome == Outcome::failed ? clue.line > step.end_line : step.is_cleanup;
  return !scored.is_noise && !clue.is_only_a_guess && !is_afterwards && !is_test_output(clue) &&
         clue.span->passed_around() == nullptr;
}

/// How sure it is that the clue is an error. Empty for a line that is no error at all.
std::optional<Confidence> confidence_as_error(const Clue& clue) {
  // Exit codes are left out because some runners exit with their count of failures.
  if (clue.origin == Clue::Origin::exit_code && !clue.is_death()) return std::nullopt;
  if (clue.kind == Kind::infrastructure) return std::nullopt;
  if (clue.survived && clue.strength != Strength::fatal) return std::nullopt;
  if (clue.is_verdict || clue.strength == Strength::status) return Confidence::low;
  if (clue.states_error()) return Confidence::high;
  const bool is_worded_so = clue.strength == Strength::vague ||
                            clue.origin != Clue::Origin::last_output ||
                            sounds_like_failed_check(clue.message.text);
  return is_worded_so ? std::optional(Confidence::medium) : std::nullopt;
}

/// The name of the source that a line prefix gives the clue; empty if it has none.
std::string_view source_of(const Clue& clue) {
  const Span* const source = clue.span->enclosing([](const Span& span) { return span.is_source; });
  return source == nullptr ? std::string_view() : source->name;
}

/// What tells one error from another. Builds repeat their errors in a summary, and each is listed
/// once. The same words from another source are another error.
std::string identity_of(const Clue& clue) {
  return concat({source_of(clue), "\n", clue.message.location, "\n",
                 clue.message.gist.empty() ? clue.message.headline() : clue.message.gist});
}

/// The text by which an unlisted error is compared with trunk's. What a heading announces may be on
/// any of the lines below it.
std::string text_to_compare(const Clue& clue) {
  constexpr std::size_t max_bytes = 300;
  std::string text(source_of(clue));
  extend(text, " ",
         clue.is_heading ? replace_all(clip(clue.message.text, max_bytes), "\n", " ")
                         : clue.message.title());
  return text;
}

struct LineRange {
  LineNumber after = 0;
  LineNumber last = 0;
};

/// Errors after an outage are taken to follow from it, until a wrapper such as make has said that
/// the command failed. Any later error is that of another command.
LineRange effects_of(const Clue& outage, const Clues& clues) {
  LineRange effects{outage.line, std::numeric_limits<LineNumber>::max()};
  for (const ScoredClue* other : clues) {
    const Clue& clue = *other->clue;
    if (clue.line > outage.line && clue.strength == Strength::status) {
      effects.last = std::min(effects.last, clue.line);
    }
  }
  return effects;
}

/// Whether an error that comes after an outage is unlike anything that an outage leads to.
bool is_unrelated_to_outage(const Clue& clue) {
  static const Pattern of_outage(
      R"((?i)no such file|not ?found|no module|import|process|exit|connect|resolve|url|http|socket)"
      R"(|ssl|time ?out|timed|network|download|fetch|retr[iy]|space|oserror|ioerror|eof|json|zip|tar)");
  // Tools, unlike tracebacks, also say which of their own tasks the outage has stopped.
  static const Pattern of_stopped_tool(
      R"((?i)install|package|depend|clone|submodule|pull|push|upload|publish|remote|host|server)"
      R"(|request|registry|repositor|image|command|goal|task|writ|creat|clos|disk|cache)");
  const std::string& text = clue.message.text;
  if (clue.after_tests) return true;
  if (of_outage.matches(text)) return false;
  if (clue.origin == Clue::Origin::traceback) return true;
  return clue.strength >= Strength::error && !clue.is_symptom && !clue.is_verdict &&
         clue.kind != Kind::dependency && !of_stopped_tool.matches(text) &&
         !has_only_stock_words(text);
}

/// `make -k` reports each target that fails. One with no failure since the last target at its depth
/// has failed without an error line, and so is an error in its own right.
void raise_unexplained_targets(std::vector<UnlistedError>& errors,
                               const std::set<LineNumber>& failure_lines) {
  static const Pattern failed_target(R"(^(g?make(?:\[\d+\])?): \*\*\* \[.*\] Error \d+$)");
  std::map<std::string, std::map<LineNumber, UnlistedError*>> by_depth;
  for (UnlistedError& error : errors) {
    if (const auto found = failed_target.find(error.text)) {
      by_depth[std::string((*found)[1])][error.line] = &error;
    }
  }
  for (const auto& [depth, targets] : by_depth) {
    LineNumber previous = 0;
    for (const auto& [line, error] : targets) {
      const auto failure = failure_lines.upper_bound(std::exchange(previous, line));
      const bool is_explained = failure != failure_lines.end() && *failure <= line;
      if (!is_explained) error->confidence = Confidence::high;
    }
  }
}

Failure unexplained_failure(const Span& span) {
  const std::string scope = span.scope();
  const std::string_view unnamed = span.level == Span::Level::program ? "A program" : "The job";
  return {.kind = Kind::other,
          .line = span.end_line,
          .message = {.text = concat({span.name.empty() ? unnamed : span.name,
                                      " failed, and the log does not say why"}),
                      .site = scope},
          .step = span.step().name,
          .confidence = Confidence::low,
          .scope = scope};
}

class Explainer {
 public:
  Explainer(std::span<const Span* const> failed, std::span<const ScoredClue> clues,
            const ScoredClue* cause)
      : cause_(cause) {
    for (const Span* span : failed) states_[span];
    for (const ScoredClue& scored : clues) {
      const Span* owner =
          scored.clue->span->enclosing([&](const Span& span) { return states_.contains(&span); });
      states_.at(owner).clues.push_back(&scored);
    }
  }

  /// A failure explains every failed span around it, up to the first that passed all the same.
  void count(const Span& origin, Kind kind) {
    const Span* const passed = origin.passed_around();
    for (const Span* span = &origin; span != passed; span = span->parent.get()) {
      if (const auto state = states_.find(span); state != states_.end()) {
        state->second.is_explained = true;
        state->second.has_death |= kind == Kind::crash || kind == Kind::timeout;
      }
    }
  }

  void explain(const Span& span) {
    const State& state = states_.at(&span);
    const ScoredClue* chosen = choose(span, state);
    std::set<std::string> listed;
    if (chosen != nullptr) {
      list(span, *chosen, listed);
      for (const ScoredClue* other : state.clues) {
        if (stands_beside(*other, *chosen)) list(span, *other, listed);
      }
    } else if (needs_failure(span, state)) {
      failures_.push_back({unexplained_failure(span), std::numeric_limits<int>::min()});
      count(span, Kind::other);
    }
    const bool is_outage = chosen != nullptr && chosen->clue->kind == Kind::infrastructure;
    const LineRange effects = is_outage ? effects_of(*chosen->clue, state.clues) : LineRange{};
    for (const ScoredClue* other : state.clues) {
      const Clue& clue = *other->clue;
      if (is_outage && clue.kind == Kind::crash && !state.has_death && is_open_question(*other)) {
        list(span, *other, listed);
      }
      const bool is_effect =
          clue.line > effects.after && clue.line <= effects.last && !is_unrelated_to_outage(clue);
      if (!is_effect && !listed.contains(identity_of(clue))) note_unlisted(*other);
    }
  }

  Explanations finish() && {
    Explanations explanations{.unlisted_errors = std::move(unlisted_)};
    const auto best = std::ranges::max_element(failures_, {}, &Listed::score);
    if (best != failures_.end()) std::rotate(failures_.begin(), best, best + 1);
    for (Listed& listed : failures_) explanations.failures.push_back(std::move(listed.failure));
    return explanations;
  }

 private:
  struct State {
    /// The span's clues, apart from those of the failed spans inside it.
    Clues clues;
    bool is_explained = false;
    bool has_death = false;
  };
  struct Listed {
    Failure failure;
    int score;
  };

  /// Whether the span still lacks a reason for failing. A runner's counts and flaky tests are
  /// reasons for its own span, though not for the spans around it.
  static bool needs_failure(const Span& span, const State& state) {
    const bool has_own_reason =
        span.unshown() > 0 || (span.ending.totals && !span.failures.empty());
    return !state.is_explained && !has_own_reason;
  }

  /// The clue to make the span's failure from. Null if it needs none, or has no clue.
  const ScoredClue* choose(const Span& span, const State& state) const {
    if (std::ranges::find(state.clues, cause_) != state.clues.end()) return cause_;
    if (needs_failure(span, state)) return state.clues.empty() ? nullptr : &best_of(state.clues);
    Clues independent;
    std::ranges::copy_if(state.clues, std::back_inserter(independent),
                         [&](const ScoredClue* other) {
                           const Clue& clue = *other->clue;
                           if (!is_open_question(*other) || clue.survived || clue.is_verdict) {
                             return false;
                           }
                           // A shell, a wrapper and a CI system may each remark on one crash.
                           if (clue.is_death()) return !state.has_death;
                           return clue.strength == Strength::fatal || clue.stands_alone;
                         });
    return independent.empty() ? nullptr : &best_of(independent);
  }

  static bool stands_beside(const ScoredClue& other, const ScoredClue& chosen) {
    return other.clue->stands_alone && chosen.clue->stands_alone && other.is_suspect &&
           other.clue->span->step().outcome == chosen.clue->span->step().outcome &&
           is_test_output(*other.clue) == is_test_output(*chosen.clue);
  }

  void list(const Span& span, const ScoredClue& scored, std::set<std::string>& listed) {
    if (!listed.insert(identity_of(*scored.clue)).second) return;
    failures_.push_back({failure_from(*scored.clue), scored.score});
    count(span, scored.clue->kind);
  }

  void note_unlisted(const ScoredClue& scored) {
    const Clue& clue = *scored.clue;
    const auto confidence = is_open_question(scored) ? confidence_as_error(clue) : std::nullopt;
    if (!confidence) return;
    std::string text = text_to_compare(clue);
    if (unlisted_texts_.insert(text).second) {
      unlisted_.push_back({clue.line, std::move(text), *confidence});
    }
  }

  const ScoredClue* cause_;
  std::unordered_map<const Span*, State> states_;
  std::vector<Listed> failures_;
  std::vector<UnlistedError> unlisted_;
  std::set<std::string> unlisted_texts_;
};

}  // namespace

Explanations explain_spans(std::span<const Span* const> failed, std::span<const FailedTest> tests,
                           std::span<const ScoredClue> clues, const ScoredClue* cause) {
  Explainer explainer(failed, clues, cause);
  for (const FailedTest& test : tests) explainer.count(*test.span, test.kind);
  for (const Span* span : failed) explainer.explain(*span);
  Explanations explanations = std::move(explainer).finish();
  std::set<LineNumber> failure_lines;
  for (const FailedTest& test : tests) failure_lines.insert(test.line);
  for (const Failure& failure : explanations.failures) failure_lines.insert(failure.line);
  raise_unexplained_targets(explanations.unlisted_errors, failure_lines);
  return explanations;
}

}  // namespace faultline
