#include "parsers/input/terminal.h"

#include "base/text.h"

namespace faultline {
namespace {

bool is_plain_byte(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> plain{};
    for (std::size_t byte = 0; byte < plain.size(); ++byte) {
      plain[byte] = (byte >= ' ' && byte != '^' && byte != 0xC2) || byte == '\t';
    }
    return plain;
  }();
  return table[static_cast<unsigned char>(c)];
}

/// Removes what follows an escape character. Returns its final letter if it is a CSI sequence.
char skip_escape(std::string_view& rest) {
  if (consume(rest, "[8mha:")) {  // a hidden console note of Jenkins
    consume_while(rest, is_plain_byte);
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
    if (next_[i] <= start) next_[i] = block_.find(marks[i], start);
  }
  return nearest_ = std::ranges::min(next_);
}

bool render(std::string_view raw, std::string& shown) {
  shown.clear();
  bool at_margin = false;
  bool has_erased = false;
  const auto erase = [&] {
    has_erased = has_erased || !shown.empty();
    shown.clear();
  };
  const auto show = [&](std::string_view text) {
    if (std::exchange(at_margin, false)) erase();
    shown += text;
  };
  while (!raw.empty()) {
    if (const auto text = consume_while(raw, [](char c) { return is_plain_byte(c); });
        !text.empty()) {
      show(text);
    } else if (consume(raw, "\x1b") || (raw.starts_with("^[[") && consume(raw, "^["))) {
      const char letter = skip_escape(raw);
      if (letter == 'K' && at_margin) erase();
      at_margin = at_margin || letter == 'G';
    } else if (consume(raw, "\u00A0")) {
      show(" ");
    } else {
      if (raw.front() == '^' || raw.front() == '\xC2') show(raw.substr(0, 1));
      at_margin = at_margin || raw.front() == '\r';
      raw.remove_prefix(1);
    }
  }
  return has_erased;
}

}  // namespace faultline
