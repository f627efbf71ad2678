#include "parsers/cause/clue.h"

#include <array>

#include "base/text.h"

namespace faultline {
namespace {

Confidence confidence_in(Strength strength) {
  if (strength == Strength::fatal) return Confidence::high;
  return strength == Strength::error ? Confidence::medium : Confidence::low;
}

}  // namespace

bool Clue::states_error() const {
  static const Pattern label(R"((?i)^\W*(error|fatal)\b)");
  return strength >= Strength::error || (is_tally() && label.matches(message.text));
}

Clue make_clue(std::string_view text, LineNumber line, Strength strength, Kind kind,
               std::string_view rule) {
  Clue clue{.line = line, .kind = kind, .strength = strength, .rule = rule};
  clue.message.append(trim(text));
  return clue;
}

bool take_groups(const Pattern& pattern, std::string_view text, Message& message) {
  const auto groups = pattern.has_named_groups() ? pattern.find(text) : std::nullopt;
  if (!groups) return false;
  const std::string_view file = pattern.named(*groups, "file");
  const std::string_view number = pattern.named(*groups, "line");
  message.location = concat({file, number.empty() ? "" : ":", number});
  message.site = file_name_of(file);
  message.gist = clip(pattern.named(*groups, "gist"), Message::max_bytes);
  return true;
}

Clue exit_code_clue(std::string_view text, LineNumber line, std::uint64_t code) {
  struct Meaning {
    std::uint64_t code;
    Kind kind;
    std::string_view hint;
  };
  static constexpr std::array<Meaning, 7> meanings{
      {{124, Kind::timeout, "124 is the exit code of timeout(1)."},
       {132, Kind::crash, "132 means SIGILL."},
       {134, Kind::crash, "134 means SIGABRT."},
       {135, Kind::crash, "135 means SIGBUS."},
       {136, Kind::crash, "136 means SIGFPE."},
       {137, Kind::crash, "137 means SIGKILL, most often for running out of memory."},
       {139, Kind::crash, "139 means SIGSEGV."}}};
  Clue clue = make_clue(text, line, Strength::status, Kind::other, "exit-code");
  clue.origin = Clue::Origin::exit_code;
  if (const auto* found = std::ranges::find(meanings, code, &Meaning::code);
      found != meanings.end()) {
    clue.strength = Strength::vague;
    clue.kind = found->kind;
    clue.hint = found->hint;
  }
  clue.is_verdict = !clue.is_death();
  return clue;
}

Failure failure_from(const Clue& clue) {
  // A line that seems harmless, or that the script went on from, is only a guess. It must not get
  // its job excused, as an outage or because trunk prints it too.
  const bool is_guess = clue.is_only_a_guess || (clue.survived && clue.strength != Strength::fatal);
  return {.test = clue.test,
          .kind = is_guess ? Kind::other : clue.kind,
          .line = clue.line,
          .message = clue.message,
          .step = clue.span ? clue.span->step().name : "",
          .hint = std::string(clue.hint),
          .confidence = is_guess ? Confidence::low : confidence_in(clue.strength),
          .scope = clue.span ? clue.span->scope() : ""};
}

const Clue& most_telling(std::span<const Clue> clues) {
  // The first fatal error starts the trouble. Of lesser ones, only the last was not got over.
  const auto rank = [](const Clue& clue) { return std::pair(clue.strength, clue.overrules_pass); };
  const Clue* best = &clues.front();
  for (const Clue& clue : clues) {
    const bool replaces_equal =
        clue.strength != Strength::fatal && clue.position.lines > best->position.lines;
    if (rank(clue) > rank(*best) || (rank(clue) == rank(*best) && replaces_equal)) best = &clue;
  }
  return *best;
}

void explain(Failure& failure, const Clue& clue) {
  const bool is_specific = clue.strength >= Strength::error;
  const bool says_more = failure.message.text.empty() || clue.overrules_pass ||
                         (is_specific && states_exit_status(failure.message.headline()));
  if (!says_more) return;
  failure.message = clue.message;
  failure.line = clue.line;
  failure.hint = clue.hint;
  failure.confidence = confidence_in(clue.strength);
  if (clue.is_death()) failure.kind = clue.kind;
}

}  // namespace faultline
