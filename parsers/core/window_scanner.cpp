#include "parsers/core/window_scanner.h"

#include <cstring>

#include "base/text.h"

namespace faultline {
namespace {

/// Removes and returns the hits before `offset`.
Hits consume_hits(Hits& hits, std::size_t offset) {
  std::size_t count = 0;
  while (count < hits.size() && hits[count].offset < offset) ++count;
  return std::exchange(hits, hits.subspan(count)).first(count);
}

/// Unlike `rfind`, this looks at many bytes at once.
std::size_t start_of_line(std::string_view text, std::size_t offset) {
  const void* const line_feed = ::memrchr(text.data(), '\n', offset);
  return line_feed == nullptr ? 0 : static_cast<const char*>(line_feed) + 1 - text.data();
}

/// The first occurrence of each literal in `text`, found without the prefilter's tables.
std::vector<Prefilter::Hit> search_plainly(std::span<const Prefilter::Literal> literals,
                                           std::string_view text) {
  const std::string lower = to_lower(text);
  std::vector<Prefilter::Hit> hits;
  for (std::uint32_t index = 0; index < literals.size(); ++index) {
    const auto& [literal, any_case] = literals[index];
    const std::size_t offset = any_case ? lower.find(to_lower(literal)) : text.find(literal);
    if (offset != npos) hits.push_back({static_cast<std::uint32_t>(offset), index});
  }
  return hits;
}

}  // namespace

void WindowScanner::scan(std::string_view window, ScannedWindow& scanned) {
  scanned.masked.clear();
  scanned.lines.clear();
  scanned.hits.clear();
  scanned.hit_starts.assign(1, 0);
  if (scanning_ == Scanning::by_line) return scan_by_line(window, scanned);
  scan_by_window(window, scanned);
}

void WindowScanner::scan_by_line(std::string_view window, ScannedWindow& scanned) {
  const std::span<const Prefilter::Literal> literals = rules_.prefilter().literals();
  for (const std::string_view line : split(window, "\n")) {
    const unsigned types = secret_types_among(search_plainly(literals, line));
    scanned.masked += secrets_.mask(line, types).value_or(std::string(line)) + '\n';
  }
  scanned.text = scanned.masked;
  cleaner_.clean(scanned.text, scanned.rendered, [&](const Line& line) {
    const std::string* rendered = cleaner_.rendered();
    add_line(line, search_plainly(literals, rendered != nullptr ? *rendered : line.raw), scanned);
  });
}

void WindowScanner::scan_by_window(std::string_view window, ScannedWindow& scanned) {
  rules_.prefilter().scan(window, window_hits_);
  const bool has_secret = mask_at_hits(window, scanned.masked);
  scanned.text = has_secret ? scanned.masked : window;
  Hits rest = has_secret ? masked_hits_ : window_hits_;
  cleaner_.clean(scanned.text, scanned.rendered, [&](const Line& line) {
    Hits hits = consume_hits(rest, line.raw.end() - scanned.text.begin());
    // Colour may have split a literal.
    if (const std::string* rendered = cleaner_.rendered()) {
      rules_.prefilter().scan(*rendered, line_hits_);
      hits = line_hits_;
    }
    add_line(line, hits, scanned);
  });
}

/// If the window holds a secret, fills `masked` and `masked_hits_` and returns true. Only the lines
/// that change are scanned again.
bool WindowScanner::mask_at_hits(std::string_view window, std::string& masked) {
  masked_hits_.clear();
  // The offsets of `hits` count from `start` bytes before `text`.
  const auto append = [&](std::string_view text, Hits hits, std::size_t start) {
    for (const auto [offset, literal] : hits) {
      masked_hits_.push_back({static_cast<std::uint32_t>(masked.size() + offset - start), literal});
    }
    masked += text;
  };
  Hits uncopied = window_hits_;
  std::size_t copied_to = 0;
  const auto copy_up_to = [&](std::size_t end) {
    append(window.substr(copied_to, end - copied_to), consume_hits(uncopied, end), copied_to);
  };
  const auto is_trigger = [this](Prefilter::Hit hit) { return rules_.secrets_at(hit) != 0; };
  Hits unread = window_hits_;
  for (std::size_t start = 0; start < window.size();) {
    if (!secrets_.needs_next_line()) {
      unread = {std::ranges::find_if(unread, is_trigger), unread.end()};
      if (unread.empty()) break;
      start = start_of_line(window, unread.front().offset);
    }
    const std::size_t end = window.find('\n', start);
    const unsigned types = secret_types_among(consume_hits(unread, end + 1));
    if (const auto safe = secrets_.mask(window.substr(start, end - start), types)) {
      copy_up_to(start);
      rules_.prefilter().scan(*safe, line_hits_);
      append(*safe, line_hits_, 0);
      consume_hits(uncopied, end);
      copied_to = end;
    }
    start = end + 1;
  }
  if (copied_to > 0) copy_up_to(window.size());
  return copied_to > 0;
}

unsigned WindowScanner::secret_types_among(Hits hits) const {
  unsigned types = 0;
  for (const Prefilter::Hit hit : hits) types |= rules_.secrets_at(hit);
  return types;
}

void WindowScanner::add_line(const Line& line, Hits hits, ScannedWindow& scanned) const {
  const Landmark* landmark = nullptr;
  if (!hits.empty()) {
    scanned.hits.insert(scanned.hits.end(), hits.begin(), hits.end());
    landmark = rules_.landmark_among(hits);
  }
  scanned.lines.emplace_back(line, landmark, cleaner_.was_redrawn());
  scanned.hit_starts.push_back(static_cast<std::uint32_t>(scanned.hits.size()));
}

}  // namespace faultline
