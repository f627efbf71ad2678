// The tokeniser and built-in masks that the CPU and CUDA share: C++17, no allocation, no library.
//
// A line is cut into runs: unbroken sequences of the characters that a path could be made of. A run
// that is a path gives one token for its directories. What remains is cut into pieces at dots and
// dashes, and each piece is a word or a value. Neighbouring values are one token, which is how
// decimals, addresses, dates, versions and the shapes of arrays all come to look the same.
#pragma once

#include <cstdint>

#include "normalise/hashing.h"

namespace faultline {

struct Token {
  enum class Type : std::uint8_t {
    word,
    /// A number that identifies: an errno, an HTTP status, an exit code.
    code,
    /// `==`, `<` and the like.
    comparison,
    /// Masked: numbers, addresses, ids, sizes, temporary names.
    value,
    /// Masked: the directories of a path, or all but the host of a URL.
    directory,
  };

  Type type;
  /// The token's bytes in its line are [begin, end).
  std::uint32_t begin;
  std::uint32_t end;
  /// A hash of the text, ignoring case. All the tokens of a masked type have the same one.
  std::uint32_t hash;
};

namespace token_detail {

/// The class of a byte, as bits. The last three are unions of the others.
enum Trait : std::uint8_t {
  digit = 1U,
  hex_letter = 2U,
  other_letter = 4U,  // also every byte outside ASCII
  underscore = 8U,
  joiner = 16U,
  slash = 32U,
  comparing = 64U,
  letter = hex_letter | other_letter,
  in_piece = digit | letter | underscore,
  in_run = in_piece | joiner | slash,
};

FAULTLINE_SHARED constexpr std::uint8_t compute_trait(unsigned c) {
  if (c >= '0' && c <= '9') return digit;
  if ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z') {
    return (c | 0x20U) <= 'f' ? hex_letter : other_letter;
  }
  if (c == '_') return underscore;
  if (c == '.' || c == '-' || c == '+' || c == '~' || c == '@' || c == '%') return joiner;
  if (c == '/' || c == '\\') return slash;
  if (c == '=' || c == '!' || c == '<' || c == '>') return comparing;
  // 0xE2 starts the typographic quotes, dashes and box drawing, which are punctuation.
  return c >= 0x80U && c != 0xE2U ? other_letter : 0;
}

}  // namespace token_detail

/// The class of every byte. A GPU keeps its own copy in shared memory.
struct TraitTable {
  std::uint8_t of[256];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code

  static FAULTLINE_SHARED constexpr TraitTable make() {
    TraitTable table{};
    for (unsigned c = 0; c < 256; ++c) table.of[c] = token_detail::compute_trait(c);
    return table;
  }
};

inline constexpr TraitTable host_traits = TraitTable::make();

/// Calls `emit(Token)` for each token of a line, until it returns false.
template <typename Emit>
class Tokeniser {
 public:
  FAULTLINE_SHARED Tokeniser(const char* text, std::uint32_t size, const TraitTable& traits,
                             Emit& emit)
      : text_(text), size_(size), traits_(traits), emit_(emit) {}

  FAULTLINE_SHARED void run() {
    using namespace token_detail;
    for (std::uint32_t at = 0; at < size_ && wanted_;) {
      const std::uint8_t first = trait(at);
      if ((first & in_run) != 0) {
        at = read_run(at);
      } else if (first == comparing) {
        at = read_comparison(at);
      } else {
        at += static_cast<unsigned char>(text_[at]) == 0xE2U ? 3 : 1;
      }
    }
  }

 private:
  static constexpr std::uint32_t tmp_hash = word_hash("tmp");
  static constexpr std::uint32_t http_hash = word_hash("http");

  struct Piece {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t hash;
    std::uint8_t traits;
  };

  FAULTLINE_SHARED std::uint8_t trait(std::uint32_t at) const {
    return at < size_ ? traits_.of[static_cast<unsigned char>(text_[at])] : 0;
  }

  FAULTLINE_SHARED Piece scan_piece(std::uint32_t at) const {
    Piece piece{at, at, word_hash_seed, 0};
    for (std::uint8_t next = 0; ((next = trait(piece.end)) & token_detail::in_piece) != 0;
         ++piece.end) {
      piece.hash = word_hash_step(piece.hash, text_[piece.end]);
      piece.traits |= next;
    }
    return piece;
  }

  /// Returns the end of the run.
  FAULTLINE_SHARED std::uint32_t read_run(std::uint32_t begin) {
    using namespace token_detail;
    const Piece first = scan_piece(begin);
    if ((trait(first.end) & in_run) == 0) {  // by far the most common: one word
      classify(first, true);
      return first.end;
    }
    std::uint32_t end = first.end;
    std::uint32_t name = begin;  // where the last component starts
    std::uint32_t slashes = 0;
    for (std::uint8_t next = 0; ((next = trait(end)) & in_run) != 0; ++end) {
      if (next == slash) {
        ++slashes;
        name = end + 1;
      }
    }
    if (slashes >= 2 && text_[begin] == '/' && text_[begin + 1] == '/') {
      return read_url(begin + 2, end);
    }
    if (slashes >= 2 || (slashes == 1 && is_short_path(begin, name, end))) {
      const bool is_temporary = name >= begin + 4 && scan_piece(name - 4).hash == tmp_hash;
      emit_masked(Token::Type::directory, begin, is_temporary ? end : name);
      begin = is_temporary ? end : name;
    }
    read_pieces(begin, end);
    return end;
  }

  /// `/etc`, `./run` and `src/main.c` are paths; `read/write` and `HTTP/1.1` are not.
  FAULTLINE_SHARED bool is_short_path(std::uint32_t begin, std::uint32_t name,
                                      std::uint32_t end) const {
    if (text_[name - 1] != '/' || name == end) return false;
    if (name == begin + 1 || text_[begin] == '.') return true;
    for (std::uint32_t at = name; at + 1 < end; ++at) {
      if (text_[at] == '.' && (trait(at + 1) & token_detail::letter) != 0) return true;
    }
    return false;
  }

  FAULTLINE_SHARED std::uint32_t read_url(std::uint32_t host, std::uint32_t end) {
    std::uint32_t path = host;
    while (path < end && text_[path] != '/') ++path;
    read_pieces(host, path);
    while (end < size_ && text_[end] != ' ' && text_[end] != '\'' && text_[end] != '"') ++end;
    if (path < end) emit_masked(Token::Type::directory, path, end);
    return end;
  }

  FAULTLINE_SHARED void read_pieces(std::uint32_t at, std::uint32_t end) {
    constexpr std::uint32_t uuid_size = 36;
    const std::uint32_t begin = at;
    while (at < end && wanted_) {
      const Piece piece = scan_piece(at);
      if (piece.end == at + 8 && at + uuid_size <= end && text_[at + 13] == '-' &&
          text_[at + 18] == '-' && text_[at + 23] == '-') {
        emit_masked(Token::Type::value, at, at + uuid_size);
        at += uuid_size;
        continue;
      }
      // A sign before it and a full stop after it leave a number whole.
      if (piece.end > at) classify(piece, at <= begin + 1 && piece.end + 1 >= end);
      at = piece.end + 1;
    }
  }

  FAULTLINE_SHARED std::uint32_t read_comparison(std::uint32_t begin) {
    std::uint32_t end = begin;
    std::uint32_t hash = word_hash_seed;
    for (; trait(end) == token_detail::comparing; ++end) hash = word_hash_step(hash, text_[end]);
    const bool is_spaced = begin > 0 && text_[begin - 1] == ' ' && end < size_ && text_[end] == ' ';
    if (is_spaced && end - begin <= 3 && (end - begin > 1 || text_[begin] != '=')) {
      emit_token({Token::Type::comparison, begin, end, hash});
    }
    return end;
  }

  FAULTLINE_SHARED void classify(const Piece& piece, bool stands_alone) {
    if (piece.traits == token_detail::digit && stands_alone && is_code(piece)) {
      emit_token({Token::Type::code, piece.begin, piece.end, piece.hash});
      last_word_ = 0;
    } else if (varies(piece) || (last_type_ == Token::Type::value && is_unit(piece.hash))) {
      emit_masked(Token::Type::value, piece.begin, piece.end);
      if (last_word_ != http_hash) last_word_ = 0;
    } else {
      emit_token({Token::Type::word, piece.begin, piece.end, piece.hash});
      last_word_ = piece.hash;
    }
  }

  /// Whether the word before a number makes it identify the error, as in "errno 2" or "HTTP 404".
  FAULTLINE_SHARED bool is_code(const Piece& number) const {
    const std::uint32_t digits = number.end - number.begin;
    switch (last_word_) {
      case word_hash("errno"):
      case word_hash("winerror"):
      case word_hash("code"):
      case word_hash("exit"):
      case word_hash("exitcode"):
      case word_hash("returncode"):
      case word_hash("signal"):
      case word_hash("status"):
      case word_hash("status_code"):
      case word_hash("statuscode"):
        return digits <= 5;
      case word_hash("error"):
      case word_hash("httperror"):
      case word_hash("http"):
      case word_hash("response"):
        return digits == 3 && text_[number.begin] >= '2' && text_[number.begin] <= '5';
      default:
        return false;
    }
  }

  static FAULTLINE_SHARED bool is_unit(std::uint32_t word) {
    switch (word) {
      case word_hash("ns"):
      case word_hash("us"):
      case word_hash("ms"):
      case word_hash("s"):
      case word_hash("sec"):
      case word_hash("secs"):
      case word_hash("second"):
      case word_hash("seconds"):
      case word_hash("min"):
      case word_hash("mins"):
      case word_hash("minute"):
      case word_hash("minutes"):
      case word_hash("b"):
      case word_hash("byte"):
      case word_hash("bytes"):
      case word_hash("kb"):
      case word_hash("mb"):
      case word_hash("gb"):
      case word_hash("tb"):
      case word_hash("kib"):
      case word_hash("mib"):
      case word_hash("gib"):
      case word_hash("tib"):
        return true;
      default:
        return false;
    }
  }

  /// Numbers, hashes and generated names vary. `float16`, `x86_64` and `E0308` do not.
  FAULTLINE_SHARED bool varies(const Piece& piece) const {
    using namespace token_detail;
    const std::uint32_t size = piece.end - piece.begin;
    const char* const text = text_ + piece.begin;
    const bool has_digit = (piece.traits & digit) != 0;
    if (size >= 9 && text[0] == 't' && text[1] == 'm' && text[2] == 'p') {
      return has_digit || size == 11;
    }
    if (!has_digit) return false;
    if (trait(piece.begin) == digit) return true;
    if ((piece.traits & (other_letter | underscore)) == 0 && size >= 7) return true;

    std::uint32_t changes = 0;
    std::uint32_t last_digits = 0;
    for (std::uint32_t at = piece.begin + 1; at < piece.end; ++at) {
      changes += (trait(at) == digit) != (trait(at - 1) == digit) ? 1 : 0;
      last_digits = trait(at) == digit ? last_digits + 1 : 0;
    }
    const bool is_diagnostic_code = text[0] <= 'Z' && changes == 1 && last_digits <= 5;
    if (last_digits >= 4 && !is_diagnostic_code) return true;
    return size >= 6 && changes >= 3 && (piece.traits & underscore) == 0;
  }

  FAULTLINE_SHARED void emit_masked(Token::Type type, std::uint32_t begin, std::uint32_t end) {
    if (type != last_type_) emit_token({type, begin, end, static_cast<std::uint32_t>(type)});
  }

  FAULTLINE_SHARED void emit_token(const Token& token) {
    last_type_ = token.type;
    wanted_ = wanted_ && emit_(token);
  }

  const char* text_;
  std::uint32_t size_;
  const TraitTable& traits_;
  Emit& emit_;
  Token::Type last_type_ = Token::Type::word;
  std::uint32_t last_word_ = 0;  // the hash of the word that may make the next number a code
  /// False once `emit_` has asked for no more tokens.
  bool wanted_ = true;
};

template <typename Emit>
FAULTLINE_SHARED void for_each_token(const char* text, std::uint32_t size, const TraitTable& traits,
                                     Emit emit) {
  Tokeniser<Emit>(text, size, traits, emit).run();
}

}  // namespace faultline
