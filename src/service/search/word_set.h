#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// A number of distinct words. Words with digits vary between runs, so they are counted apart.
struct WordCount {
  std::size_t plain = 0;
  std::size_t with_digits = 0;

  void add(std::string_view word);
  std::size_t total() const { return plain + with_digits; }
};

/// Whether two texts with `shared` words in common are alike: most of the plain words of the
/// shorter are in the longer, or every word of `title` is in `query`.
bool shares_enough_words(WordCount shared, WordCount query, WordCount title);
/// Returns a score from 0 to about 1 that grows with the share of words in common.
double word_overlap(WordCount shared, WordCount query, WordCount title);

/// Returns the runs of letters and digits in `text`. Every character beyond ASCII is a letter.
std::vector<std::string_view> search_words(std::string_view text);

/// The distinct words of a text, in lower case.
class WordSet {
 public:
  explicit WordSet(std::string_view text);

  /// Sorted.
  const std::vector<std::string>& words() const { return words_; }
  /// The word that the text ends with, which a person may not have finished typing.
  const std::string& last_word() const { return last_word_; }
  WordCount count() const { return count_; }

  /// Returns a score that is higher for a closer match, and 0 if `title` does not match at all.
  double similarity_to(const WordSet& title) const;

 private:
  std::string text_;
  std::vector<std::string> words_;
  std::string last_word_;
  WordCount count_;
};

}  // namespace faultline
