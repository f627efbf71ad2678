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

/// Adds a token, and a space, as it should be sketched: tokens that `same_cause` may take for one
/// another, other than a parameter, get one spelling.
void append_compared_form(std::string_view token, std::string& form);

/// A few bytes of a signature that rule out most pairs without a look at their text.
class Outline {
 public:
  explicit Outline(const Signature& signature);

  /// True whenever `same_cause` is: the words of one are all in the other, or meet a parameter.
  bool may_match(const Outline& other) const {
    return std::popcount(words_ & ~other.words_) <= other.parameters_ ||
           std::popcount(other.words_ & ~words_) <= parameters_;
  }

 private:
  std::uint64_t words_ = 0;  // a Bloom filter of the tokens that agree only with themselves
  int parameters_ = 0;
};

}  // namespace faultline
