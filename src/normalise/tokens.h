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

/// The first of the three bytes of a typographic quote, a dash or a box-drawing character.
constexpr unsigned punctuation_lead = 0xE2U;

FAULTLINE_SHARED constexpr std::uint8_t compute_trait(unsigned c) {
  if (c >= '0' && c <= '9') return digit;
  if ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z') {
    return (c | 0x20U) <= 'f' ? hex_letter : other_letter;
  }
  if (c == '_') return underscore;
  if (c == '.' || c == '-' || c == '+' || c == '~' || c == '@' || c == '%') return joiner;
  if (c == '/' || c == '\\') return slash;
  if (c == '=' || c == '!' || c == '<' || c == '>') return comparing;
  return c >= 0x80U && c != punctuation_lead ? other_letter : 0;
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

namespace token_detail {

/// A set of words, by their hashes.
template <std::uint32_t... hashes>
struct Words {
  static FAULTLINE_SHARED constexpr bool has(std::uint32_t hash) {
    return ((hash == hashes) || ...);
  }
};

/// After a value, these are part of it.
using Units =
    Words<word_hash("ns"), word_hash("us"), word_hash("ms"), word_hash("s"), word_hash("sec"),
          word_hash("secs"), word_hash("second"), word_hash("seconds"), word_hash("min"),
          word_hash("mins"), word_hash("minute"), word_hash("minutes"), word_hash("b"),
          word_hash("byte"), word_hash("bytes"), word_hash("kb"), word_hash("mb"), word_hash("gb"),
          word_hash("tb"), word_hash("kib"), word_hash("mib"), word_hash("gib"), word_hash("tib")>;
/// A short number after one of these identifies the error, as in "errno 2".
using CodeWords =
    Words<word_hash("errno"), word_hash("winerror"), word_hash("code"), word_hash("exit"),
          word_hash("exitcode"), word_hash("returncode"), word_hash("signal"), word_hash("status"),
          word_hash("status_code"), word_hash("statuscode")>;
/// So does an HTTP status after one of these.
using StatusWords =
    Words<word_hash("error"), word_hash("httperror"), word_hash("http"), word_hash("response")>;

struct Piece {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t hash;
  /// The union of its bytes' traits.
  std::uint8_t traits;
};

struct Run {
  std::uint32_t begin;
  std::uint32_t end;
  /// Where the last component starts: after the last slash, or at `begin` if there is none.
  std::uint32_t name;
  bool has_two_slashes;
};

/// The rules that depend only on the text, and not on the tokens before.
class Scanner {
 public:
  static constexpr std::uint32_t uuid_size = 36;

  FAULTLINE_SHARED Scanner(const char* text, std::uint32_t size, const TraitTable& traits)
      : text_(text), size_(size), traits_(traits) {}

  FAULTLINE_SHARED std::uint32_t size() const { return size_; }
  FAULTLINE_SHARED char operator[](std::uint32_t at) const { return text_[at]; }
  FAULTLINE_SHARED std::uint8_t trait(std::uint32_t at) const {
    return at < size_ ? traits_.of[static_cast<unsigned char>(text_[at])] : 0;
  }

  /// Reads the bytes from `at` on that have one of the `wanted` traits.
  FAULTLINE_SHARED Piece scan_piece(std::uint32_t at, std::uint8_t wanted = in_piece) const {
    Piece piece{at, at, word_hash_seed, 0};
    for (std::uint8_t next = 0; ((next = trait(piece.end)) & wanted) != 0; ++piece.end) {
      piece.hash = word_hash_step(piece.hash, text_[piece.end]);
      piece.traits |= next;
    }
    return piece;
  }

  FAULTLINE_SHARED bool is_url(const Run& run) const {
    return run.has_two_slashes && text_[run.begin] == '/' && text_[run.begin + 1] == '/';
  }

  FAULTLINE_SHARED std::uint32_t host_end(const Run& url) const {
    std::uint32_t at = url.begin + 2;
    while (at < url.end && text_[at] != '/') ++at;
    return at;
  }

  /// A URL goes on past its run, to a space, a quote or the end of its line.
  FAULTLINE_SHARED std::uint32_t url_end(const Run& url, std::uint32_t line_end) const {
    std::uint32_t at = url.end;
    while (at < line_end && text_[at] != ' ' && text_[at] != '\'' && text_[at] != '"') ++at;
    return at;
  }

  /// The end of the part of a run that is masked as directories, or its `begin` if it is no path.
  /// That part includes the name of a file that is directly in `tmp`.
  FAULTLINE_SHARED std::uint32_t directories_end(const Run& run) const {
    constexpr std::uint32_t tmp_hash = word_hash("tmp");
    if (run.name == run.begin) return run.begin;
    if (!run.has_two_slashes && !is_short_path(run.begin, run.name, run.end)) return run.begin;
    const bool is_temporary =
        run.name >= run.begin + 4 && scan_piece(run.name - 4).hash == tmp_hash;
    return is_temporary ? run.end : run.name;
  }

  /// Whether the piece is the first of a UUID that ends by `end`.
  FAULTLINE_SHARED bool starts_uuid(const Piece& piece, std::uint32_t end) const {
    const std::uint32_t at = piece.begin;
    return piece.end == at + 8 && at + uuid_size <= end && text_[at + 13] == '-' &&
           text_[at + 18] == '-' && text_[at + 23] == '-';
  }

  /// Whether some comparing characters are an operator, and not an assignment or a ruled line.
  FAULTLINE_SHARED bool is_comparison(const Piece& signs) const {
    const std::uint32_t size = signs.end - signs.begin;
    const bool is_spaced = signs.begin > 0 && text_[signs.begin - 1] == ' ' && signs.end < size_ &&
                           text_[signs.end] == ' ';
    return is_spaced && size <= 3 && (size > 1 || text_[signs.begin] != '=');
  }

  /// Numbers, hashes and generated names vary. `float16`, `x86_64` and `E0308` do not.
  FAULTLINE_SHARED bool varies(const Piece& piece) const {
    const std::uint32_t size = piece.end - piece.begin;
    const char* const text = text_ + piece.begin;
    const bool has_digit = (piece.traits & digit) != 0;
    if (size >= 9 && text[0] == 't' && text[1] == 'm' && text[2] == 'p') {
      return has_digit || size == 11;
    }
    if (!has_digit) return false;
    if (trait(piece.begin) == digit) return true;
    if ((piece.traits & (other_letter | underscore)) == 0 && size >= 7) return true;

    std::uint32_t last_digits = 0;
    while (trait(piece.end - 1 - last_digits) == digit) ++last_digits;
    const bool may_be_random = size >= 6 && (piece.traits & underscore) == 0;
    if (last_digits < 4 && !may_be_random) return false;

    std::uint32_t changes = 0;
    for (std::uint32_t at = 1; at < size; ++at) {
      changes += is_digit(text[at]) != is_digit(text[at - 1]) ? 1 : 0;
    }
    const bool is_diagnostic_code = text[0] <= 'Z' && changes == 1 && last_digits <= 5;
    return (last_digits >= 4 && !is_diagnostic_code) || (may_be_random && changes >= 3);
  }

 private:
  static FAULTLINE_SHARED bool is_digit(char c) { return c >= '0' && c <= '9'; }

  /// `/etc`, `./run` and `src/main.c` are paths; `read/write` and `HTTP/1.1` are not.
  FAULTLINE_SHARED bool is_short_path(std::uint32_t begin, std::uint32_t name,
                                      std::uint32_t end) const {
    if (text_[name - 1] != '/' || name == end) return false;
    if (name == begin + 1 || text_[begin] == '.') return true;
    for (std::uint32_t at = name; at + 1 < end; ++at) {
      if (text_[at] == '.' && (trait(at + 1) & letter) != 0) return true;
    }
    return false;
  }

  const char* text_;
  std::uint32_t size_;
  const TraitTable& traits_;
};

/// The rules that depend on the tokens before, and what they need to know of those.
struct Context {
  /// Returns the piece's type, and updates `last_word`. The caller updates `last_type`.
  FAULTLINE_SHARED Token::Type classify(const Scanner& text, const Piece& piece,
                                        bool stands_alone) {
    constexpr std::uint32_t http_hash = word_hash("http");
    if (piece.traits == digit && stands_alone && is_code(text, piece)) {
      last_word = 0;
      return Token::Type::code;
    }
    if (text.varies(piece) || (last_type == Token::Type::value && Units::has(piece.hash))) {
      if (last_word != http_hash) last_word = 0;
      return Token::Type::value;
    }
    last_word = piece.hash;
    return Token::Type::word;
  }

  /// Whether the word before a number makes it identify the error, as in "errno 2" or "HTTP 404".
  FAULTLINE_SHARED bool is_code(const Scanner& text, const Piece& number) const {
    const std::uint32_t digits = number.end - number.begin;
    if (digits <= 5 && CodeWords::has(last_word)) return true;
    return digits == 3 && text[number.begin] >= '2' && text[number.begin] <= '5' &&
           StatusWords::has(last_word);
  }

  Token::Type last_type = Token::Type::word;
  /// The hash of the word that may make the next number a code.
  std::uint32_t last_word = 0;
};

/// Calls `emit(Token)` for each token of a line, until it returns false.
template <typename Emit>
class Tokeniser {
 public:
  FAULTLINE_SHARED Tokeniser(const Scanner& text, Emit& emit) : text_(text), emit_(emit) {}

  FAULTLINE_SHARED void run() {
    for (std::uint32_t at = 0; at < text_.size() && wanted_;) {
      const std::uint8_t first = text_.trait(at);
      if ((first & in_run) != 0) {
        at = read_run(at);
      } else if (first == comparing) {
        const Piece signs = text_.scan_piece(at, comparing);
        if (text_.is_comparison(signs)) {
          emit_token({Token::Type::comparison, at, signs.end, signs.hash});
        }
        at = signs.end;
      } else {
        at += static_cast<unsigned char>(text_[at]) == punctuation_lead ? 3 : 1;
      }
    }
  }

 private:
  /// Returns the end of the run.
  FAULTLINE_SHARED std::uint32_t read_run(std::uint32_t begin) {
    const Piece first = text_.scan_piece(begin);
    if ((text_.trait(first.end) & in_run) == 0) {  // by far the most common: one word
      emit_piece(first, true);
      return first.end;
    }
    Run run{begin, first.end, begin, false};
    for (std::uint8_t next = 0; ((next = text_.trait(run.end)) & in_run) != 0; ++run.end) {
      if (next == slash) {
        run.has_two_slashes = run.name != begin;
        run.name = run.end + 1;
      }
    }
    if (text_.is_url(run)) return read_url(run);
    const std::uint32_t rest = text_.directories_end(run);
    if (rest > begin) emit_masked(Token::Type::directory, begin, rest);
    read_pieces(rest, run.end);
    return run.end;
  }

  FAULTLINE_SHARED std::uint32_t read_url(const Run& url) {
    const std::uint32_t path = text_.host_end(url);
    const std::uint32_t end = text_.url_end(url, text_.size());
    read_pieces(url.begin + 2, path);
    if (path < end) emit_masked(Token::Type::directory, path, end);
    return end;
  }

  FAULTLINE_SHARED void read_pieces(std::uint32_t at, std::uint32_t end) {
    const std::uint32_t begin = at;
    while (at < end && wanted_) {
      const Piece piece = text_.scan_piece(at);
      if (text_.starts_uuid(piece, end)) {
        emit_masked(Token::Type::value, at, at + Scanner::uuid_size);
        at += Scanner::uuid_size;
        continue;
      }
      // A sign before it and a full stop after it leave a number whole.
      if (piece.end > at) emit_piece(piece, at <= begin + 1 && piece.end + 1 >= end);
      at = piece.end + 1;
    }
  }

  FAULTLINE_SHARED void emit_piece(const Piece& piece, bool stands_alone) {
    const Token::Type type = context_.classify(text_, piece, stands_alone);
    if (type == Token::Type::value) return emit_masked(type, piece.begin, piece.end);
    emit_token({type, piece.begin, piece.end, piece.hash});
  }

  FAULTLINE_SHARED void emit_masked(Token::Type type, std::uint32_t begin, std::uint32_t end) {
    if (type != context_.last_type) {
      emit_token({type, begin, end, static_cast<std::uint32_t>(type)});
    }
  }

  FAULTLINE_SHARED void emit_token(const Token& token) {
    context_.last_type = token.type;
    wanted_ = wanted_ && emit_(token);
  }

  Scanner text_;
  Emit& emit_;
  Context context_;
  /// False once `emit_` has asked for no more tokens.
  bool wanted_ = true;
};

}  // namespace token_detail

/// Calls `emit(Token)` for each token of a line, until it returns false.
template <typename Emit>
FAULTLINE_SHARED void for_each_token(const char* text, std::uint32_t size, const TraitTable& traits,
                                     Emit emit) {
  token_detail::Tokeniser<Emit>({text, size, traits}, emit).run();
}

}  // namespace faultline
