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
  scanned.ranges.clear();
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
  for (cleaner_.begin_block(scanned.text, scanned.rendered); cleaner_.has_line();) {
    const std::string_view raw = add_line(scanned).line.raw;
    const std::optional<Rendering>& rendering = cleaner_.rendering();
    append_hits(search_plainly(literals, rendering ? rendering->text : raw), scanned);
  }
}

void WindowScanner::scan_by_window(std::string_view window, ScannedWindow& scanned) {
  scanned.text = window;
  rules_.prefilter().scan(window, scanned.hits);
  mask_at_hits(scanned);
  const std::size_t hit_count = scanned.hits.size();
  std::uint32_t next = 0;
  for (cleaner_.begin_block(scanned.text, scanned.rendered); cleaner_.has_line();) {
    const auto end = add_line(scanned).line.raw.end() - scanned.text.begin();
    const std::uint32_t first = next;
    while (next < hit_count && scanned.hits[next].offset < end) ++next;
    // Colour may have split a literal.
    if (const std::optional<Rendering>& rendering = cleaner_.rendering()) {
      rules_.prefilter().scan(rendering->text, line_hits_);
      append_hits(line_hits_, scanned);
    } else {
      set_hits({first, next - first}, scanned);
    }
  }
}

/// If the window holds a secret, replaces its text and its hits with those of a masked copy. Only
/// the lines that change are scanned again.
void WindowScanner::mask_at_hits(ScannedWindow& scanned) {
  const std::string_view window = scanned.text;
  std::string& masked = scanned.masked;
  masked_hits_.clear();
  // The offsets of `hits` count from `start` bytes before `text`.
  const auto append = [&](std::string_view text, Hits hits, std::size_t start) {
    for (const auto [offset, literal] : hits) {
      masked_hits_.push_back({static_cast<std::uint32_t>(masked.size() + offset - start), literal});
    }
    masked += text;
  };
  Hits uncopied = scanned.hits;
  std::size_t copied_to = 0;
  const auto copy_up_to = [&](std::size_t end) {
    append(window.substr(copied_to, end - copied_to), consume_hits(uncopied, end), copied_to);
  };
  const auto is_trigger = [this](Prefilter::Hit hit) { return rules_.secrets_at(hit) != 0; };
  Hits unread = scanned.hits;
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
  if (copied_to == 0) return;
  copy_up_to(window.size());
  scanned.text = masked;
  scanned.hits.swap(masked_hits_);
}

unsigned WindowScanner::secret_types_among(Hits hits) const {
  unsigned types = 0;
  for (const Prefilter::Hit hit : hits) types |= rules_.secrets_at(hit);
  return types;
}

/// Adds the cleaner's next line, whose hits must be set before the one after it is added.
inline MarkedLine& WindowScanner::add_line(ScannedWindow& scanned) {
  MarkedLine& marked = scanned.lines.emplace_back(blank_line_);
  cleaner_.read_line(marked.line);
  marked.is_redrawn = cleaner_.rendering() && cleaner_.rendering()->is_redrawn;
  return marked;
}

/// Gives the latest line some of the hits that the window has.
inline void WindowScanner::set_hits(ScannedWindow::Range range, ScannedWindow& scanned) const {
  scanned.ranges.push_back(range);
  if (range.count == 0) return;
  scanned.lines.back().landmark = rules_.landmark_among(scanned.hits_of(scanned.lines.size() - 1));
}

/// Gives the latest line hits that the window does not have yet.
void WindowScanner::append_hits(Hits hits, ScannedWindow& scanned) const {
  const auto first = static_cast<std::uint32_t>(scanned.hits.size());
  scanned.hits.insert(scanned.hits.end(), hits.begin(), hits.end());
  set_hits({first, static_cast<std::uint32_t>(hits.size())}, scanned);
}

}  // namespace faultline
