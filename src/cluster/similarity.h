#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "normalise/signature.h"

namespace faultline {

/// The exact check: whether two whole signatures are one cause. Symmetric, and not transitive.
///
/// Merging two bugs hides one, so similar wording is not enough. The two must have the same site,
/// and either one's failed assertions are all among the other's, or their tokens agree line by line
/// except that
///  - a test's parameter stands for any word,
///  - unquoted words may differ in their trailing digits (`float16`, `float32`), and
///  - a long message may add a few values or plain words, but no negation, name, code or quotation.
bool same_cause(const Signature& a, const Signature& b);

/// Appends a token and a space to `form`, the text that is sketched. Tokens that `same_cause` may
/// take for one another, parameters aside, get one spelling there.
void append_compared_form(std::string_view token, std::string& form);
/// Replaces `form` with that of each token of a signature's text.
void write_compared_form(std::string_view text, std::string& form);

/// A few bytes of a signature that rule out most pairs without a look at their text.
class Outline {
 public:
  explicit Outline(const Signature& signature);

  /// False only if `same_cause` is false too. It is true if one signature has all the words of the
  /// other, apart from as many as it has parameters.
  bool may_match(const Outline& other) const { return is_within(other) || other.is_within(*this); }

 private:
  bool is_within(const Outline& other) const {
    std::uint64_t first = words_[0] & ~other.words_[0];
    std::uint64_t second = words_[1] & ~other.words_[1];
    for (int i = 0; i < other.parameters_ && (first | second) != 0; ++i) {
      first &= first - 1;
      second &= second - 1;
    }
    return (first | second) == 0;
  }

  /// Two Bloom filters of the tokens that agree only with themselves. A token sets a bit in each.
  std::array<std::uint64_t, 2> words_{};
  int parameters_ = 0;
};

}  // namespace faultline
