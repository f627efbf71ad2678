#include "parsers/core/excerpt_keeper.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "model/alternatives.h"

namespace faultline {
namespace {

/// A heading gives its place to a line a little below it, which needs its own surroundings.
constexpr LineNumber lines_kept_after = excerpt_radius + 2;

LogLine copy_of(const MarkedLine& marked) {
  return {marked.line.number, std::string(clip(marked.line.text, LogLine::max_bytes))};
}

}  // namespace

void ExcerptKeeper::end_window(MarkedLines window) {
  constexpr std::size_t max_earlier = 32;
  constexpr std::size_t max_kept = 10'000;
  for (const LineNumber line : wanted_) keep_around(line, window);
  if (window.empty()) return;
  std::erase_if(wanted_, [&](LineNumber line) {
    return line + lines_kept_after <= window.back().line.number;
  });
  // An uncertain cause is nearly always near the end, so the oldest lines are the ones to drop.
  while (kept_.size() > max_kept) kept_.erase(kept_.begin());

  if (window.size() > max_earlier) earlier_.clear();
  for (const MarkedLine& marked : window.last(std::min(window.size(), max_earlier))) {
    if (earlier_.size() == max_earlier) earlier_.pop_front();
    earlier_.push_back(copy_of(marked));
  }
}

void ExcerptKeeper::keep_around(LineNumber line, MarkedLines window) {
  const LineNumber window_start = window.empty() ? 0 : window.front().line.number;
  const LineNumber earlier_start = earlier_.empty() ? 0 : earlier_.front().number;
  for (LineNumber number = remainder_of(line, excerpt_radius); number <= line + lines_kept_after;
       ++number) {
    if (kept_.contains(number)) continue;
    if (number >= window_start && number < window_start + window.size()) {
      kept_.emplace(number, copy_of(window[number - window_start]).text);
    } else if (number >= earlier_start && number < earlier_start + earlier_.size()) {
      kept_.emplace(number, earlier_[number - earlier_start].text);
    }
  }
}

std::vector<LogLine> ExcerptKeeper::excerpt_at(LineNumber line) const {
  std::vector<LogLine> excerpt;
  if (!kept_.contains(line)) return excerpt;
  const auto end = kept_.upper_bound(line + excerpt_radius);
  for (auto next = kept_.lower_bound(remainder_of(line, excerpt_radius)); next != end; ++next) {
    if (!next->second.empty()) excerpt.push_back({next->first, next->second});
  }
  return excerpt;
}

}  // namespace faultline
