#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace faultline {

/// An RE2 expression that is compiled when first used, since a log needs few of them.
/// Any thread may use it. Matching is unanchored and linear in the text.
class Pattern {
 public:
  /// The whole match, then the capture groups. They view the text; one that took no part is empty.
  using Groups = std::array<std::string_view, 8>;

  explicit Pattern(std::string source);
  ~Pattern();
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  bool matches(std::string_view text) const;
  std::optional<Groups> find(std::string_view text) const;
  /// The group `(?P<name>...)` of a match, or empty.
  std::string_view named(const Groups& groups, const std::string& name) const;
  bool has_named_groups() const;
  /// Rewrites every match; `\1` in `rewrite` stands for a capture group. Returns whether any
  /// matched.
  bool replace(std::string& text, std::string_view rewrite) const;

  const std::string& source() const { return source_; }
  /// Why the source is not a usable expression, or empty.
  std::string problem() const;

 private:
  const re2::RE2& compiled() const;

  std::string source_;
  /// Guards the one write to `compiled_`, which is null until the first use.
  mutable std::once_flag once_;
  mutable std::unique_ptr<re2::RE2> compiled_;
  /// Set after that write. Testing it is quicker than testing `once_`.
  mutable std::atomic<bool> is_compiled_ = false;
};

/// Several patterns that are tried in one pass over a text. It is compiled when first used, and any
/// thread may use it.
class PatternSet {
 public:
  /// The patterns must be valid, and must outlive the set.
  explicit PatternSet(std::vector<const Pattern*> patterns);
  ~PatternSet();
  PatternSet(const PatternSet&) = delete;
  PatternSet& operator=(const PatternSet&) = delete;

  /// The index of the first pattern that matches.
  std::optional<std::size_t> first_match(std::string_view text) const;

 private:
  struct Compiled;

  std::vector<const Pattern*> patterns_;
  /// Guards the one write to `compiled_`, which stays null if the set is too large for RE2.
  mutable std::once_flag once_;
  mutable std::unique_ptr<Compiled> compiled_;
};

/// The source of a Pattern that matches `text` itself, in any letter case.
std::string literal_in_any_case(std::string_view text);

}  // namespace faultline
