#include "parsers/core/excerpt_keeper.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "model/alternatives.h"

namespace faultline {
namespace {

/// A heading gives its place to a line a little below it, which needs its own surroundings.
constexpr LineNumber lines_kept_after = excerpt_radius + 2;

/// Once twice this many lines are kept, all but this many are dropped.
constexpr std::size_t least_kept = 10'000;

}  // namespace

void ExcerptKeeper::end_window(MarkedLines window) {
  is_kept_.assign(window.size(), false);
  for (const LineNumber line : wanted_) keep_around(line, window);
  if (window.empty()) return;
  std::erase_if(wanted_, [&](LineNumber line) {
    return line + lines_kept_after <= window.back().line.number;
  });
  if (kept_.size() > 2 * least_kept) drop_oldest();

  for (std::size_t i = remainder_of(window.size(), earlier_.size()); i < window.size(); ++i) {
    const Line& line = window[i].line;
    EarlierLine& earlier = earlier_.at(line.number % earlier_.size());
    earlier.line.number = line.number;
    earlier.line.text = clip(line.text, LogLine::max_bytes);
    earlier.is_kept = is_kept_[i];
  }
}

void ExcerptKeeper::keep_around(LineNumber line, MarkedLines window) {
  const LineNumber window_start = window.empty() ? 0 : window.front().line.number;
  for (LineNumber number = std::max<LineNumber>(remainder_of(line, excerpt_radius), 1);
       number <= line + lines_kept_after; ++number) {
    if (number >= window_start && number < window_start + window.size()) {
      const std::size_t index = number - window_start;
      if (!is_kept_[index]) keep(number, clip(window[index].line.text, LogLine::max_bytes));
      is_kept_[index] = true;
    } else if (EarlierLine& earlier = earlier_.at(number % earlier_.size());
               earlier.line.number == number && !std::exchange(earlier.is_kept, true)) {
      keep(number, earlier.line.text);
    }
  }
}

void ExcerptKeeper::keep(LineNumber number, std::string_view text) {
  kept_.push_back({number, text_.size(), text.size()});
  text_ += text;
}

/// An uncertain cause is nearly always near the end, so the oldest lines are the ones to drop.
void ExcerptKeeper::drop_oldest() {
  kept_.erase(kept_.begin(), kept_.end() - least_kept);
  const std::size_t dropped_bytes = kept_.front().offset;
  text_.erase(0, dropped_bytes);
  for (KeptLine& kept : kept_) kept.offset -= dropped_bytes;
}

std::vector<LogLine> ExcerptKeeper::excerpt_at(LineNumber line) const {
  std::vector<LogLine> excerpt;
  if (std::ranges::find(kept_, line, &KeptLine::number) == kept_.end()) return excerpt;
  for (const auto& [number, offset, size] : kept_) {
    const bool is_near = number + excerpt_radius >= line && number <= line + excerpt_radius;
    if (is_near && size > 0) excerpt.push_back({number, text_.substr(offset, size)});
  }
  std::ranges::sort(excerpt, {}, &LogLine::number);
  return excerpt;
}

}  // namespace faultline
