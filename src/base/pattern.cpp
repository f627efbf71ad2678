#include "base/pattern.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>

namespace faultline {
namespace {

constexpr int max_groups = std::tuple_size_v<Pattern::Groups>;

re2::StringPiece piece_of(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Pattern::Pattern(std::string source) : source_(std::move(source)) {}
Pattern::~Pattern() = default;

const RE2& Pattern::compiled() const {
  if (!is_compiled_.load(std::memory_order_acquire)) {
    std::call_once(once_, [this] { compiled_ = std::make_unique<RE2>(source_, RE2::Quiet); });
    is_compiled_.store(true, std::memory_order_release);
  }
  return *compiled_;
}

bool Pattern::matches(std::string_view text) const {
  return compiled().Match(piece_of(text), 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<Pattern::Groups> Pattern::find(std::string_view text) const {
  // Without groups RE2 stays in its DFA, which rejects a line many times faster.
  if (!matches(text)) return std::nullopt;
  std::array<re2::StringPiece, max_groups> pieces;
  const int count = std::min(max_groups, compiled().NumberOfCapturingGroups() + 1);
  compiled().Match(piece_of(text), 0, text.size(), RE2::UNANCHORED, pieces.data(), count);
  Groups groups;
  std::ranges::transform(pieces, groups.begin(),
                         [](auto piece) { return std::string_view(piece.data(), piece.size()); });
  return groups;
}

std::string_view Pattern::named(const Groups& groups, const std::string& name) const {
  const auto& indices = compiled().NamedCapturingGroups();
  const auto found = indices.find(name);
  if (found == indices.end() || found->second >= max_groups) return {};
  return groups.at(found->second);
}

bool Pattern::has_named_groups() const { return !compiled().NamedCapturingGroups().empty(); }

bool Pattern::replace(std::string& text, std::string_view rewrite) const {
  return RE2::GlobalReplace(&text, compiled(), piece_of(rewrite)) > 0;
}

std::string Pattern::problem() const { return compiled().error(); }

struct PatternSet::Compiled {
  RE2::Set set{RE2::Quiet, RE2::UNANCHORED};
};

PatternSet::PatternSet(std::vector<const Pattern*> patterns) : patterns_(std::move(patterns)) {}
PatternSet::~PatternSet() = default;

std::optional<std::size_t> PatternSet::first_match(std::string_view text) const {
  std::call_once(once_, [this] {
    auto compiled = std::make_unique<Compiled>();
    for (const Pattern* pattern : patterns_) compiled->set.Add(pattern->source(), nullptr);
    if (compiled->set.Compile()) compiled_ = std::move(compiled);
  });
  if (compiled_) {
    std::vector<int> matching;
    RE2::Set::ErrorInfo error{};
    if (compiled_->set.Match(piece_of(text), &matching, &error)) return std::ranges::min(matching);
    if (error.kind == RE2::Set::kNoError) return std::nullopt;
  }
  // Unlike a single pattern, a set has no slower way to match when its automaton is too large.
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    if (patterns_[index]->matches(text)) return index;
  }
  return std::nullopt;
}

std::string literal_in_any_case(std::string_view text) {
  // RE2 knows the cases of all letters.
  return "(?i)" + re2::RE2::QuoteMeta(std::string(text));
}

}  // namespace faultline
