#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

namespace faultline {

/// The first few fields of a line, considered as a prefix. A field is a word or a group in
/// brackets, so `[   48s] api:test:` has two. A label views the line that it was read from.
class Label {
 public:
  static constexpr std::size_t max_fields = 8;

  /// How clearly a label's end sets it off from the rest of the line.
  enum class Ending : std::uint8_t {
    /// It ends like any word: `pod-7 tests`.
    plain,
    /// It ends in a colon or `>`, as a program's name before its own message does too: `api:`.
    colon,
    /// Programs seldom start their own lines so: `web-1 |`, `[web]`, `api:test:`, a tab.
    distinct,
  };

  /// Which numbers are part of the name of a source. The others are times or counters.
  enum class Numbers : std::uint8_t {
    none,
    /// Those in words: `web-1`.
    in_words,
    /// Also those that are a whole field: `[1]`.
    all,
  };

  /// The first `count` fields of `text`. Empty if it has fewer, or they are too long for a prefix.
  static std::optional<Label> read(std::string_view text, std::size_t count);
  /// The same, and empty too unless the fields have this shape.
  static std::optional<Label> read(std::string_view text, std::size_t count,
                                   std::string_view shape);

  /// The offset in the line at which the label ends.
  std::size_t end() const { return end_; }
  std::size_t field_count() const { return count_; }
  Ending ending() const;
  /// Whether it holds a letter or a digit.
  bool has_text() const;
  /// Whether it is made of times and generated names, such as `pod-7 main`, and so is no prose.
  bool is_generated() const;
  /// Whether it says something about the line, as `[ERROR]`, `ok`, `E` and `a.c:12:` do, and so
  /// was printed by the line's own program.
  bool is_content() const;

  /// The kind and the delimiter of each field. `web-1 |` and `db-1 |` have one shape.
  std::string shape() const;
  /// The label without what changes from one line of a source to the next.
  std::string key() const;
  /// The name of the source, such as `web-1`. Empty for a time or a counter.
  std::string name(Numbers numbers) const;

 private:
  /// Where a field is in the line. Labels are short, and many are read and copied.
  struct Place {
    std::uint8_t start;
    std::uint8_t size;
  };

  auto fields() const {
    const auto field_at = [line = line_](Place place) {
      return std::string_view(line + place.start, place.size);
    };
    return std::span(places_).first(count_) | std::views::transform(field_at);
  }

  bool read_fields(std::string_view text, std::size_t count);
  bool has_shape(std::string_view shape, std::string_view text) const;
  std::string shape_of_fields() const;

  const char* line_ = nullptr;
  std::array<Place, max_fields> places_{};
  std::size_t count_ = 0;
  std::size_t end_ = 0;
  bool ends_at_tab_ = false;
};

}  // namespace faultline
