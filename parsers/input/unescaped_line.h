#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// A line without its colour codes, XML entities and JSON escapes, which remembers how each
/// character was spelt. One search of it finds a secret in any of those spellings.
class UnescapedLine {
 public:
  /// `raw` must outlive this object.
  explicit UnescapedLine(std::string_view raw);
  UnescapedLine(const UnescapedLine&) = delete;
  UnescapedLine& operator=(const UnescapedLine&) = delete;

  /// It holds line ends where the raw line has escaped ones.
  std::string_view text() const { return sources_.empty() ? raw_ : text_; }
  /// The bytes of the raw line that `part` came from. `part` views `text()` and is not empty.
  std::string_view spelling_of(std::string_view part) const;
  /// Whether `part` follows a letter or a digit, with not even a colour code between them.
  bool continues_word(std::string_view part) const;

 private:
  /// A range of the raw line.
  struct Source {
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::string_view raw_;
  std::string text_;
  /// One for each byte of `text_`. Both are empty if the raw line has no escape.
  std::vector<Source> sources_;
};

}  // namespace faultline
