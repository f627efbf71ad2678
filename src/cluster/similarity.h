#pragma once

#include <bit>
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

/// A few bytes of a signature that rule out most pairs without a look at their text.
class Outline {
 public:
  explicit Outline(const Signature& signature);

  /// False only if `same_cause` is false too. It is true if one signature has all the words of the
  /// other, apart from as many as it has parameters.
  bool may_match(const Outline& other) const {
    return std::popcount(words_ & ~other.words_) <= other.parameters_ ||
           std::popcount(other.words_ & ~words_) <= parameters_;
  }

 private:
  std::uint64_t words_ = 0;  // a Bloom filter of the tokens that agree only with themselves
  int parameters_ = 0;
};

}  // namespace faultline
