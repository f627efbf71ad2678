#include "base/text.h"

#include <functional>

#include "base/byte_search.h"

namespace faultline {

std::size_t find_several_bytes(std::string_view text, std::string_view part) {
  const std::size_t to_back = part.size() - 1;
  if (text.size() < to_back + sizeof(SixteenBytes)) {
    for (std::size_t start = 0; start + to_back < text.size(); ++start) {
      if (text[start] == part.front() && text[start + to_back] == part.back() &&
          text.substr(start, part.size()) == part) {
        return start;
      }
    }
    return npos;
  }
  const auto front = static_cast<unsigned char>(part.front());
  const auto back = static_cast<unsigned char>(part.back());
  const std::size_t last = text.size() - to_back - sizeof(SixteenBytes);
  for (std::size_t offset = 0;; offset = std::min(offset + sizeof(SixteenBytes), last)) {
    for (std::uint32_t bits = bits_of((sixteen_bytes_at(text, offset) == front) &
                                      (sixteen_bytes_at(text, offset + to_back) == back));
         bits != 0; bits &= bits - 1) {
      const std::size_t start = offset + std::countr_zero(bits);
      std::size_t equal = 1;
      while (equal < to_back && text[start + equal] == part[equal]) ++equal;
      if (equal == to_back) return start;
    }
    if (offset == last) return npos;
  }
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) pieces.push_back(consume_until(text, separator));
  return pieces;
}

std::string concat(std::initializer_list<std::string_view> pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  std::string whole;
  whole.reserve(size);
  for (const std::string_view piece : pieces) whole += piece;
  return whole;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = find_in(text, from); at != npos; at = find_in(text, from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

void extend(std::string& list, std::string_view separator, std::string_view piece) {
  if (!list.empty()) list += separator;
  list += piece;
}

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](char c) { return is_word_char(c) || contains("./:=@%+,-", {&c, 1}); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return concat({"'", replace_all(word, "'", R"('\'')"), "'"});
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return concat({with_commas(count), " ", noun, count == 1 ? "" : "s"});
}

std::vector<std::string_view> words_of(std::string_view text) {
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c); };
  std::vector<std::string_view> words;
  while (!text.empty()) {
    if (const auto word = consume_while(text, is_in_word); !word.empty()) words.push_back(word);
    consume_while(text, std::not_fn(is_in_word));
  }
  return words;
}

}  // namespace faultline
