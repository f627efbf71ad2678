#include "cluster/problem_title.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "normalise/vocabulary.h"

namespace faultline {
namespace {

constexpr std::string_view ellipsis = "…";

/// Cuts a title into pieces: the inside of a quotation, a word, or any other single character.
std::vector<std::string_view> pieces_of(std::string_view title) {
  std::vector<std::string_view> pieces;
  const auto take = [&](std::size_t bytes) {
    pieces.push_back(title.substr(0, bytes));
    title.remove_prefix(bytes);
  };
  bool follows_word = false;
  while (!title.empty()) {
    const char next = title.front();
    const std::size_t close =
        !follows_word && (next == '\'' || next == '"') ? title.find(next, 1) : npos;
    follows_word = is_word_byte(next);
    take(follows_word ? std::ranges::find_if_not(title, is_word_byte) - title.begin() : 1);
    if (close == npos) continue;
    take(close - 1);
    take(1);
  }
  return pieces;
}

bool is_word(std::string_view piece) { return std::ranges::any_of(piece, is_word_char); }

}  // namespace

std::string common_title(std::span<const std::string> titles) {
  constexpr std::size_t max_compared = 50;
  constexpr std::ptrdiff_t fewest_words_kept = 2;
  // Without its values, an assertion says nothing.
  if (is_assertion(titles.front())) return titles.front();
  const std::vector<std::string_view> own = pieces_of(titles.front());
  std::vector<std::string_view> common = own;
  for (const std::string& title : titles.subspan(1, std::min(titles.size() - 1, max_compared))) {
    const std::vector<std::string_view> other = pieces_of(title);
    std::vector<std::string_view> next = common;
    if (other.size() == own.size()) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i] != other[i]) next[i] = ellipsis;
      }
    } else {
      const auto head = std::ranges::mismatch(own, other).in1 - own.begin();
      const auto tail =
          std::mismatch(own.rbegin(), own.rend() - head, other.rbegin(), other.rend() - head)
              .first -
          own.rbegin();
      std::fill(next.begin() + head, next.end() - tail, ellipsis);
    }
    // A title that is worded otherwise would leave nothing to read.
    const std::ptrdiff_t kept = std::ranges::count_if(next, is_word);
    if (kept >= fewest_words_kept && kept * 2 >= std::ranges::count_if(own, is_word)) {
      common = std::move(next);
    }
  }
  std::string result;
  for (const std::string_view piece : common) {
    if (piece != ellipsis || !result.ends_with(ellipsis)) result += piece;
  }
  return result;
}

}  // namespace faultline
