#include "parsers/input/terminal.h"

#include "base/byte_search.h"
#include "base/text.h"

namespace faultline {
namespace {

/// Removes and returns the leading bytes that a terminal shows as they are.
std::string_view consume_plain(std::string_view& text) {
  const std::size_t size =
      find_byte(text, [](auto c) { return ((c < ' ') & (c != '\t')) | (c == '^') | (c == 0xC2); });
  return std::exchange(text, text.substr(size)).substr(0, size);
}

/// Removes what follows an escape character. Returns its final letter if it is a CSI sequence.
char skip_escape(std::string_view& rest) {
  if (consume(rest, "[8mha:")) {  // a hidden console note of Jenkins
    consume_plain(rest);
    return 0;
  }
  if (consume(rest, "]") || consume(rest, "_")) {  // a link, title or timestamp
    consume_while(rest, [](char c) { return c != '\a' && c != '\x1b'; });
    return 0;
  }
  const bool is_csi = consume(rest, "[");
  consume_while(rest, [&](char c) { return c >= ' ' && c <= (is_csi ? '?' : '/'); });
  if (rest.empty()) return 0;
  const char letter = rest.front();
  if (letter < '0') return 0;  // cut short, or followed by text that is not ASCII
  rest.remove_prefix(1);
  return is_csi ? letter : '\0';
}

}  // namespace

std::size_t RenderingFinder::search(std::size_t start) {
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (next_[i] > start) continue;
    // A mark's first byte is rare, but where it occurs it may fill a line, as `^^^^` does.
    const std::size_t first = std::min(block_.find(marks[i].front(), start), block_.size());
    const std::size_t distance = find_in(block_.substr(first), marks[i]);
    next_[i] = distance == npos ? npos : first + distance;
  }
  return nearest_ = std::ranges::min(next_);
}

// Some programs colour each character apart, so an escape must cost no call.
[[gnu::flatten]] Rendering render(std::string_view raw, std::span<char> room) {
  char* end = room.data();
  bool at_margin = false;
  bool has_erased = false;
  const auto erase = [&] {
    has_erased = has_erased || end != room.data();
    end = room.data();
  };
  const auto show = [&](std::string_view text) {
    if (std::exchange(at_margin, false)) erase();
    // Copying a fixed size is quicker. What is left of `room` is never shorter than what was left
    // of `raw`.
    if (text.size() <= sizeof(SixteenBytes) && text.size() + raw.size() >= sizeof(SixteenBytes)) {
      std::memcpy(end, text.data(), sizeof(SixteenBytes));
    } else {
      std::ranges::copy(text, end);
    }
    end += text.size();
  };
  const auto show_character = [&](char character) {
    if (std::exchange(at_margin, false)) erase();
    *end++ = character;
  };
  while (!raw.empty()) {
    if (consume(raw, "\x1b") || (raw.starts_with("^[[") && consume(raw, "^["))) {
      const char letter = skip_escape(raw);
      if (letter == 'K' && at_margin) erase();
      at_margin = at_margin || letter == 'G';
    } else if (const std::string_view text = consume_plain(raw); !text.empty()) {
      show(text);
    } else if (consume(raw, "\u00A0")) {
      show_character(' ');
    } else {
      if (raw.front() == '^' || raw.front() == '\xC2') show_character(raw.front());
      at_margin = at_margin || raw.front() == '\r';
      raw.remove_prefix(1);
    }
  }
  return {{room.data(), end}, has_erased};
}

}  // namespace faultline
