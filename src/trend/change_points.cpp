#include "trend/change_points.h"

#include <cmath>
#include <numeric>
#include <optional>

namespace faultline {
namespace {

/// This allows 15 change points in a series.
constexpr int max_depth = 4;
/// A place is within a change's range unless it is e^3, or 20, times less likely than the best.
constexpr double range_margin = 3;

/// For each index but 0, the evidence that a new level begins there.
using SplitScores = std::vector<double>;

/// The log-likelihood of `ones` among `count` values, at the rate that fits them best.
double best_likelihood(double ones, double count) {
  const auto term = [&](double part) { return part == 0 ? 0 : part * std::log(part / count); };
  return term(ones) + term(count - ones);
}

SplitScores score_binary_splits(std::span<const int> values) {
  const auto count = static_cast<double>(values.size());
  const double all_ones = std::accumulate(values.begin(), values.end(), 0);
  const double unsplit = best_likelihood(all_ones, count);
  SplitScores scores(values.size());
  double ones = 0;
  for (std::size_t split = 1; split < values.size(); ++split) {
    ones += values[split - 1];
    const auto left = static_cast<double>(split);
    scores[split] =
        best_likelihood(ones, left) + best_likelihood(all_ones - ones, count - left) - unsplit;
  }
  return scores;
}

/// Each score is half the square of the rank sum's z-score. The variance is not lowered for ties,
/// since that would make a few high values among many equal ones look like strong evidence.
SplitScores score_ordinal_splits(std::span<const int> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  const auto count = static_cast<double>(values.size());
  // This holds each value's frequency at first, and then its mean rank less that of all values.
  std::vector<double> ranks(highest - lowest + 1);
  for (const int value : values) ++ranks[value - lowest];
  double below = 0;
  for (double& rank : ranks) {
    const double frequency = rank;
    rank = below + (frequency - count) / 2;
    below += frequency;
  }

  SplitScores scores(values.size());
  double sum = 0;
  for (std::size_t split = 1; split < values.size(); ++split) {
    sum += ranks[values[split - 1] - lowest];
    const auto left = static_cast<double>(split);
    const double variance = left * (count - left) * (count + 1) / 12;
    scores[split] = sum * sum / variance / 2;
  }
  return scores;
}

SplitScores score_splits(std::span<const int> values, Scale scale) {
  return scale == Scale::binary ? score_binary_splits(values) : score_ordinal_splits(values);
}

class Segmentation {
 public:
  Segmentation(const std::vector<int>& values, Scale scale, double min_evidence)
      : values_(values), scale_(scale), min_evidence_(min_evidence) {}

  /// Appends the rough places of the segment's change points, in order.
  void split(Segment segment, int depth, std::vector<std::size_t>& places) const {
    if (depth == max_depth || segment.size() < 2 * shortest_segment) return;
    const SplitScores scores = score_splits(segment.of(values_), scale_);
    const auto best =
        std::max_element(scores.begin() + shortest_segment, scores.end() - shortest_segment + 1);
    if (*best < min_evidence_) return;
    const std::size_t place = segment.begin + (best - scores.begin());
    split({segment.begin, place}, depth + 1, places);
    places.push_back(place);
    split({place, segment.end}, depth + 1, places);
  }

  /// Finds the exact place of the segment's one change, and returns nothing if it proves too weak
  /// or too short. Ranks place a change badly, because the highest values before a jump rank next
  /// to those after it. So this asks only which of the two levels each value is nearer to.
  std::optional<ChangePoint> locate(Segment segment, std::size_t rough_place) const {
    if (rough_place <= segment.begin) return std::nullopt;
    const double before = level_of(Segment{segment.begin, rough_place}.of(values_), scale_);
    const double after = level_of(Segment{rough_place, segment.end}.of(values_), scale_);
    if (before == after) return std::nullopt;
    std::vector<int> is_high;
    is_high.reserve(segment.size());
    for (const int value : segment.of(values_)) {
      is_high.push_back(2 * value > before + after ? 1 : 0);
    }

    const SplitScores scores = score_binary_splits(is_high);
    const auto best = std::max_element(scores.begin() + 1, scores.end());
    const std::size_t offset = best - scores.begin();
    if (std::min(offset, segment.size() - offset) < shortest_segment ||
        score_splits(segment.of(values_), scale_)[offset] < min_evidence_) {
      return std::nullopt;
    }
    const auto is_likely = [&](double score) { return score >= *best - range_margin; };
    const auto first = std::find_if(scores.begin() + 1, scores.end(), is_likely);
    const auto last = std::ranges::find_if(scores.rbegin(), scores.rend(), is_likely);
    return ChangePoint{.before = {segment.begin, segment.begin + offset},
                       .after = {segment.begin + offset, segment.end},
                       .earliest = segment.begin + (first - scores.begin()),
                       .latest = segment.end - 1 - (last - scores.rbegin())};
  }

 private:
  const std::vector<int>& values_;
  Scale scale_;
  double min_evidence_;
};

}  // namespace

std::vector<ChangePoint> find_change_points(const std::vector<int>& values, Scale scale,
                                            double min_evidence) {
  const Segmentation segmentation(values, scale, min_evidence);
  std::vector<std::size_t> places;
  segmentation.split({0, values.size()}, 0, places);
  places.push_back(values.size());

  std::vector<ChangePoint> points;
  for (std::size_t index = 0; index + 1 < places.size(); ++index) {
    const std::size_t begin = points.empty() ? 0 : points.back().after.begin;
    std::optional<ChangePoint> point =
        segmentation.locate({begin, places[index + 1]}, places[index]);
    if (!point) continue;
    if (!points.empty()) points.back().after = point->before;
    point->after.end = values.size();
    points.push_back(*point);
  }
  return points;
}

double evidence_of_difference(std::span<const int> one, std::span<const int> other, Scale scale) {
  std::vector<int> both(one.begin(), one.end());
  both.insert(both.end(), other.begin(), other.end());
  return score_splits(both, scale)[one.size()];
}

double level_of(std::span<const int> values, Scale scale) {
  if (scale == Scale::ordinal) return median_of(std::vector(values.begin(), values.end()));
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace faultline
