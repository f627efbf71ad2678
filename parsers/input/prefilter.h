// Finds hundreds of literals in one pass. Formats, rules and secrets all name the literals that
// they need, so a line with none costs them nothing.
//
// This is shift-or matching on hashed trigrams, of which only those at even offsets are looked up.
// A literal may start at an even offset or an odd one, and for each case it has a sample: up to
// eleven of its rarest bytes. Each sample belongs to one of eight groups. A table says, for each
// trigram, which groups lack it at which place in their samples. The scan combines the entries of
// neighbouring trigrams, and compares literals only where one group has every trigram in its place.
//
// Vectorscan's FDR does the same with pairs of bytes, which rule out less of a log. It also takes
// longer to compile these literals than most logs take to read, and cannot add a user's to a
// database that was compiled beforehand. docs/performance.md has the figures.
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

  std::span<const Literal> literals() const { return literals_; }

 private:
  struct Sample {
    /// Its last bytes, at most eight, with `ignored_bits` set.
    std::uint64_t key;
    /// The bit that tells a letter's case, for each letter of the key that may have either.
    std::uint64_t ignored_bits;
    std::uint32_t literal;
    /// The offset in the literal at which the sample ends.
    std::uint32_t end;
    std::uint32_t group;
    /// The next sample in the same bucket.
    std::uint32_t next;
  };

  struct Step {
    /// Bit g of byte i says that a sample of group g may have its last trigram at `offset + 2 * i`.
    std::uint64_t candidates;
    std::size_t offset;
  };
  /// A place in the text at which a sample of the group may end, and the key that it has there.
  struct Candidate {
    std::uint64_t key;
    std::uint32_t end;
    std::uint32_t group;
  };

  void add_sample(std::uint32_t literal, std::size_t parity);
  void allow_trigrams(const Sample& sample);
  void look_up(std::string_view text, std::span<Step> steps, std::vector<Hit>& hits) const;
  void confirm(std::string_view text, const Candidate& candidate, std::vector<Hit>& hits) const;

  std::vector<Literal> literals_;
  std::vector<Sample> samples_;
  /// By the hash of a trigram, plus one. Bit g of byte i is set if no sample of group g has the
  /// trigram i places before its last. The top three bytes of every entry are 0.
  std::vector<std::uint64_t> mismatches_;
  /// By the hash of a key and a group, whether any sample has that hash.
  std::vector<bool> has_key_;
  /// By a shorter hash of them, the first sample of a linked list.
  std::vector<std::uint32_t> buckets_;
};

}  // namespace faultline
