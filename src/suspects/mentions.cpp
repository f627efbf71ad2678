#include "suspects/mentions.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"
#include "model/test_names.h"

namespace faultline {
namespace {

using NameKeys = std::set<std::string>;

/// The spelling that all forms of a name share.
std::string name_key(std::string_view name) {
  std::string key = to_lower(joined(words_of(name), ""));
  if (key.ends_with('s')) key.pop_back();
  return key;
}

/// "HTTP", "Price", "list" for "HTTPPrice_list".
std::vector<std::string_view> parts_of_name(std::string_view name) {
  std::vector<std::string_view> parts;
  for (std::string_view word : words_of(name)) {
    for (std::size_t i = 1; i < word.size(); ++i) {
      const bool begins_word = i + 1 < word.size() && is_lower(word[i + 1]);
      if (!is_upper(word[i]) || (is_upper(word[i - 1]) && !begins_word)) continue;
      parts.push_back(word.substr(0, i));
      word.remove_prefix(std::exchange(i, 0));
    }
    parts.push_back(word);
  }
  return parts;
}

/// The keys of every few consecutive words of a name.
NameKeys phrases_in(std::string_view name) {
  constexpr std::size_t max_words = 5;
  constexpr std::size_t max_name_bytes = 300;
  const std::vector<std::string_view> parts = parts_of_name(clip(name, max_name_bytes));
  NameKeys keys;
  for (std::size_t first = 0; first < parts.size(); ++first) {
    std::string phrase;
    for (std::size_t i = first; i < std::min(parts.size(), first + max_words); ++i) {
      phrase += parts[i];
      keys.insert(name_key(phrase));
    }
  }
  return keys;
}

/// The words that are written as code, and so are not merely English.
NameKeys identifiers_in(std::string_view text) {
  NameKeys keys;
  while (!text.empty()) {
    const std::string_view gap = consume_while(text, [](char c) { return !is_word_char(c); });
    const std::string_view word = consume_while(text, is_word_char);
    const bool is_marked = starts_with_any(text, {"(", "."}) ||
                           (!gap.empty() && contains(".'`<:", gap.substr(gap.size() - 1)));
    if (is_marked || parts_of_name(word).size() > 1) keys.emplace(word);
  }
  return keys;
}

/// The functions and classes that source code calls, and the members that it uses.
NameKeys names_used_in(std::string_view source) {
  NameKeys names;
  for (std::string_view previous; !source.empty();) {
    const std::string_view gap = consume_while(source, [](char c) { return !is_word_char(c); });
    const std::string_view word = consume_while(source, is_word_char);
    const bool is_call = source.starts_with('(') && !is_any_of(previous, {"def", "class"});
    if (is_call || gap.ends_with('.')) names.emplace(word);
    previous = word;
  }
  return names;
}

/// Where a test's own name starts, after its file, class or suite.
std::size_t start_of_own_name(std::string_view test) {
  for (const std::string_view separator : {"::", " › ", " > ", "#", "."}) {
    if (contains(test, separator)) return test.rfind(separator) + separator.size();
  }
  return 0;
}

}  // namespace

Mentions::Mentions(std::span<const TracedFailure> failures) {
  const auto add = [&](Place place, const NameKeys& keys) {
    for (const std::string& key : keys) ++counts_[{place, key}];
  };
  for (const TracedFailure& traced : failures) {
    const Message& message = traced.failure.message;
    const std::string_view test = test_family(traced.failure.test);
    const std::size_t own_name = start_of_own_name(test);
    add(Place::test, phrases_in(test.substr(own_name)));
    add(Place::suite, phrases_in(file_name_of(test.substr(0, own_name))));
    const std::string_view failed_check = after(after(message.site, "\n"), "\n");
    add(Place::error, identifiers_in(concat({message.text, "\n", failed_check})));
    add(Place::source, names_used_in(traced.source));
  }
}

std::size_t Mentions::count(Place place, std::string_view name) const {
  constexpr std::size_t shortest_name = 3;
  const bool is_code = place == Place::error || place == Place::source;
  std::string key = is_code ? std::string(name) : name_key(name);
  if (key.size() < shortest_name || key == "test") return 0;
  const auto found = counts_.find({place, std::move(key)});
  return found == counts_.end() ? 0 : found->second;
}

std::size_t Mentions::count_by_word(std::string_view name) const {
  constexpr std::size_t shortest_telling_word = 4;
  std::size_t most = 0;
  for (const std::string_view word : parts_of_name(name)) {
    if (word.size() >= shortest_telling_word) most = std::max(most, count(Place::test, word));
  }
  return most;
}

}  // namespace faultline
