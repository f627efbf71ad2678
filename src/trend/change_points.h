// Finds the places where a series of values moves to another level, by binary segmentation: split
// where the two sides differ most, and do the same on each side while the evidence is strong.
//
// Evidence is on the scale of a log-likelihood ratio, so one more unit makes it about e times rarer
// in steady noise. The depth of splitting is limited, and ranks come from a counting sort, so the
// time is linear in the number of values plus their range.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace faultline {

/// A level must last for this many values.
constexpr std::size_t shortest_segment = 10;

enum class Scale : std::uint8_t {
  /// Each value is 0 or 1. Sides are compared by binomial likelihood, and a level is a mean.
  binary,
  /// Sides are compared by rank, as in the Mann-Whitney test, and a level is a median. So an
  /// outlier counts no more than any other high value.
  ordinal,
};

/// A range of indices in a series.
struct Segment {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  template <typename Value>
  std::span<const Value> of(const std::vector<Value>& series) const {
    return std::span(series).subspan(begin, size());
  }
};

struct ChangePoint {
  /// They reach to the neighbouring change points, or to the ends of the series.
  Segment before;
  Segment after;
  /// The lowest and highest index that may well be the first at the new level.
  std::size_t earliest = 0;
  std::size_t latest = 0;
};

/// Returns, in order, the change points that have at least `min_evidence`.
std::vector<ChangePoint> find_change_points(const std::vector<int>& values, Scale scale,
                                            double min_evidence);

/// The evidence that two samples, neither of them empty, have different levels.
double evidence_of_difference(std::span<const int> one, std::span<const int> other, Scale scale);

/// `values` must not be empty.
double level_of(std::span<const int> values, Scale scale);

/// Of two middle values, returns the higher. `values` must not be empty.
template <typename Value>
Value median_of(std::vector<Value> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace faultline
