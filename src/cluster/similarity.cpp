#include "cluster/similarity.h"

#include <algorithm>
#include <array>

#include "base/byte_search.h"
#include "base/text.h"
#include "normalise/hashing.h"

namespace faultline {
namespace {

constexpr std::size_t tokens_per_insertion = 8;
constexpr std::size_t max_insertions = 3;

std::string_view unquoted(std::string_view token) {
  if (token.starts_with(Signature::quoted_mark)) token.remove_prefix(1);
  return token;
}

/// "float" for `float16`; empty unless the token is a lower-case word that ends in digits.
std::string_view numbered_stem(std::string_view token) {
  if (token.empty() || !is_lower(token.front()) || !is_digit(token.back())) return {};
  return token.substr(0, token.find_last_not_of("0123456789") + 1);
}

bool tokens_agree(std::string_view a, std::string_view b) {
  if (unquoted(a) == unquoted(b)) return true;
  if (a.starts_with(Signature::code_mark) || b.starts_with(Signature::code_mark)) return false;
  if (a == Signature::parameter_mask || b == Signature::parameter_mask) return true;
  // A generated name is not always odd enough to be masked.
  const auto is_generated = [](std::string_view mask, std::string_view word) {
    return mask == Signature::value_mask && word.size() >= 6 && std::ranges::any_of(word, is_digit);
  };
  if (is_generated(a, b) || is_generated(b, a)) return true;
  return !numbered_stem(a).empty() && numbered_stem(a) == numbered_stem(b);
}

bool may_be_inserted(std::string_view token) {
  if (token == Signature::value_mask || token == Signature::directory_mask) return true;
  return !token.empty() && std::ranges::all_of(token, is_lower) &&
         !is_any_of(token, {"no", "not", "non", "never", "cannot", "without", "t"});
}

/// Whether `longer` is `shorter` with some tokens inserted.
bool extends(std::string_view longer, std::string_view shorter) {
  std::size_t allowed = std::min(count_byte(longer, ' ') / tokens_per_insertion, max_insertions);
  while (!longer.empty()) {
    const std::string_view token = consume_until(longer, " ");
    if (!shorter.empty() && tokens_agree(token, before(shorter, " "))) {
      consume_until(shorter, " ");
    } else if (!may_be_inserted(token) || allowed-- == 0) {
      return false;
    }
  }
  return shorter.empty();
}

bool has_all_lines(std::string_view text, std::string_view of) {
  const auto lines = split(text, "\n");
  return std::ranges::all_of(split(of, "\n"), [&](std::string_view line) {
    return std::ranges::find(lines, line) != lines.end();
  });
}

bool is_all_of(const Signature& signature) {
  return signature.text.starts_with(Message::all_of) && contains(signature.text, "\n");
}

bool each_line_agrees(std::string_view a, std::string_view b) {
  return std::ranges::equal(split(a, "\n"), split(b, "\n"), [](auto one, auto other) {
    return extends(one, other) || extends(other, one);
  });
}

}  // namespace

void append_compared_form(std::string_view token, std::string& form) {
  token = unquoted(token);
  const bool may_vary =
      token == Signature::value_mask ||
      (!token.starts_with(Signature::code_mark) && std::ranges::any_of(token, is_digit));
  consume(token, {&Signature::code_mark, 1});
  if (may_vary) {
    form += '0';
  } else if (!token.empty() && is_digit(token.front())) {
    form += "code";  // the sketcher would mask a bare number
    form += token;
  } else {
    form += token;
  }
  form += ' ';
}

void write_compared_form(std::string_view text, std::string& form) {
  // Most tokens are their own form, so those between the others are copied together.
  static constexpr auto may_differ = [] {
    std::array<bool, 256> table{};
    for (char c = '0'; c <= '9'; ++c) table[c] = true;
    table[Signature::quoted_mark] = table[Signature::code_mark] =
        table[Signature::value_mask.front()] = true;
    return table;
  }();
  form.clear();
  while (!text.empty()) {
    const auto* const odd =
        std::ranges::find_if(text, [](unsigned char c) { return may_differ[c]; });
    const std::size_t start = text.rfind(' ', odd - text.begin()) + 1;
    form += text.substr(0, start);
    text.remove_prefix(start);
    if (!text.empty()) append_compared_form(consume_until(text, " "), form);
  }
}

Outline::Outline(const Signature& signature) {
  for (std::string_view rest = signature.text; !rest.empty();
       rest.remove_prefix(rest.empty() ? 0 : 1)) {
    std::uint32_t hash = word_hash_seed;
    bool has_digit = false;
    consume(rest, {&Signature::quoted_mark, 1});
    const std::string_view token = consume_while(rest, [&](char c) {
      if (c == ' ' || c == '\n') return false;
      hash = word_hash_step(hash, c);
      has_digit = has_digit || is_digit(c);
      return true;
    });
    parameters_ += token == Signature::parameter_mask ? 1 : 0;
    const bool is_rigid =
        token.starts_with(Signature::code_mark) || (!has_digit && !token.starts_with('<'));
    if (!is_rigid) continue;
    hash = avalanche(hash);
    words_[0] |= std::uint64_t{1} << (hash % 64);
    words_[1] |= std::uint64_t{1} << (hash / 64 % 64);
  }
}

bool same_cause(const Signature& a, const Signature& b) {
  if (a.site != b.site || a.needs_site != b.needs_site) return false;
  if (contains(a.text, "\n") || contains(b.text, "\n")) {
    if (is_all_of(a) || is_all_of(b)) return each_line_agrees(a.text, b.text);
    return has_all_lines(a.text, b.text) || has_all_lines(b.text, a.text);
  }
  return extends(a.text, b.text) || extends(b.text, a.text);
}

}  // namespace faultline
