#pragma once

#include <set>
#include <span>

#include "parsers/cause/clue.h"

namespace faultline {

/// Which steps of a log failed, and which of those matter, as far as its clues show.
struct FailedSteps {
  /// Of the steps that failed, the one that did the most; null if none failed. A short one before
  /// it was allowed to fail, and a short one after it failed for want of its results.
  const Span* main_failure = nullptr;
  /// Steps that say nothing of why the build went red, because another failed by itself: one that
  /// was stopped from outside, or one that met an outage afterwards.
  std::set<const Span*> bystanders;
  /// The last position outside clean-up.
  Position end;
};

FailedSteps find_failed_steps(std::span<const Clue* const> clues);

/// Whether the step failed or was cut short, and no span around it passed all the same.
bool has_failed(const Span& step);

}  // namespace faultline
