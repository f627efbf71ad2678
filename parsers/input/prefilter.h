// Finds hundreds of literals in one pass. Formats, rules and secrets all name the literals that
// they need, so a line with none costs them nothing.
//
// Each literal is filed under the hash of its rarest four bytes. The scan hashes the four bytes at
// every offset, sieves the offsets where something is filed by a few more bytes, and compares
// literals only at those that are left. Unlike an automaton this takes no time to build: Vectorscan
// spent 90 ms compiling these literals, longer than most logs take. Hashing every other offset is
// no faster, since short literals then need wildcards that let too much through.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Finds a fixed set of literals in text. Immutable; any number of threads may share one.
class Prefilter {
 public:
  static constexpr std::size_t min_literal_bytes = 3;

  struct Literal {
    std::string text;
    bool any_case = false;
    bool operator==(const Literal&) const = default;
  };
  struct Hit {
    std::uint32_t offset;   // of some byte of the literal
    std::uint32_t literal;  // its index
  };

  explicit Prefilter(std::vector<Literal> literals);

  /// Replaces `hits` with every occurrence in `text`, ordered by offset.
  void scan(std::string_view text, std::vector<Hit>& hits) const;

 private:
  /// One literal in a bucket's linked list, with the four bytes (the gram) that it is filed under.
  struct Entry {
    std::uint32_t gram;
    std::uint32_t literal;
    std::uint32_t lead;  // bytes of the literal before the gram
    std::uint32_t next;  // in the same bucket; 0 at the end
  };

  void file_under(std::string gram, std::uint32_t literal, std::uint32_t lead);
  bool starts_window(const char* bytes) const;
  void confirm(std::string_view text, std::size_t offset, std::uint32_t gram,
               std::vector<Hit>& hits) const;

  std::vector<Literal> literals_;
  /// The first sieve: by the hash of four bytes, whether any literal is filed under them.
  std::vector<std::uint8_t> is_filed_;
  /// The second sieve: by the hash of up to seven bytes, whether any literal may have them there.
  std::vector<std::uint8_t> is_window_;
  /// By a shorter hash of the four bytes, the index in `entries_` of the list's head, or 0.
  std::vector<std::uint32_t> buckets_;
  /// Entry 0 is unused, so that index 0 can end a list.
  std::vector<Entry> entries_{1};
};

}  // namespace faultline
