#include "service/search/word_set.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.h"

namespace faultline {

void WordCount::add(std::string_view word) {
  ++(std::ranges::any_of(word, is_digit) ? with_digits : plain);
}

bool shares_enough_words(WordCount shared, WordCount query, WordCount title) {
  constexpr std::size_t least_words = 2;
  constexpr double least_share = 0.6;
  if (shared.total() >= std::max(least_words, title.total())) return true;
  return shared.plain >= least_words &&
         static_cast<double>(shared.plain) >=
             least_share * static_cast<double>(std::min(query.plain, title.plain));
}

double word_overlap(WordCount shared, WordCount query, WordCount title) {
  constexpr double tie_break = 0.01;
  return static_cast<double>(shared.plain) / std::sqrt(1 + query.plain * title.plain) +
         static_cast<double>(shared.with_digits) * tie_break;
}

std::vector<std::string_view> search_words(std::string_view text) {
  const auto is_in_word = [](char c) {
    constexpr unsigned char last_ascii = 0x7F;
    return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > last_ascii;
  };
  std::vector<std::string_view> words;
  for (consume_while(text, std::not_fn(is_in_word)); !text.empty();
       consume_while(text, std::not_fn(is_in_word))) {
    words.push_back(consume_while(text, is_in_word));
  }
  return words;
}

WordSet::WordSet(std::string_view text) : text_(to_lower(trim_space(text))) {
  const std::vector<std::string_view> all = search_words(text_);
  if (!all.empty()) last_word_ = all.back();
  words_.assign(all.begin(), all.end());
  std::ranges::sort(words_);
  words_.erase(std::ranges::unique(words_).begin(), words_.end());
  for (const std::string& word : words_) count_.add(word);
}

double WordSet::similarity_to(const WordSet& title) const {
  WordCount shared;
  for (const std::string& word : title.words_) {
    if (std::ranges::binary_search(words_, word)) shared.add(word);
  }
  const bool is_substring = contains(title.text_, text_);
  if (!is_substring && !shares_enough_words(shared, count_, title.count_)) return 0;
  return (is_substring ? 1 : 0) + word_overlap(shared, count_, title.count_);
}

}  // namespace faultline
