// A landmark is a line that a well-known program prints at the left margin, such as pytest's
// header. If one is found further right, what stands before it may be a prefix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace faultline {

struct Landmark {
  /// The kinds are in order of how surely the line began at the margin.
  enum class Kind : std::uint8_t {
    /// Only a test runner prints the line.
    test_run,
    /// The line is the first of a report that any program may print, and that others often quote.
    report,
    /// The line is an error of a compiler or a build tool, and may be the last of its output.
    error,
    /// The line starts with a word that programs also print after their own names: `Error: `.
    word,
  };

  /// Text that begins in the line's first word.
  std::string_view literal;
  Kind kind;

  /// The offset in `text` of the word in which the literal begins, or npos.
  std::size_t offset_in(std::string_view text) const;
};

/// Every landmark, in order of precedence.
std::span<const Landmark> all_landmarks();

/// The indent of `text`, less any that its program is known to print.
std::size_t added_indent_of(std::string_view text);

}  // namespace faultline
