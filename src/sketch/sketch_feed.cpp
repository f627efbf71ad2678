#include "sketch/sketch_feed.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace faultline {
namespace {

/// Sorts the sketches by shape, and keeps one of each. Shapes are hashes, so a counting sort by
/// their top bits leaves only a few neighbours to compare.
void sort_distinct(std::vector<const Sketch*>& sketches) {
  if (sketches.size() < 2) return;
  const int shift = std::countl_zero(std::uint64_t{sketches.size()}) + 1;
  std::vector<std::uint32_t> ends(std::bit_floor(sketches.size()) + 1);
  for (const Sketch* sketch : sketches) ++ends[(sketch->shape >> shift) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<const Sketch*> sorted(sketches.size());
  for (const Sketch* sketch : sketches) sorted[ends[sketch->shape >> shift]++] = sketch;

  std::uint32_t begin = 0;
  for (const std::uint32_t end : ends) {
    if (end - begin > 1) {
      std::ranges::sort(sorted.begin() + begin, sorted.begin() + end, {}, &Sketch::shape);
    }
    begin = end;
  }
  sorted.erase(std::ranges::unique(sorted, {}, &Sketch::shape).begin(), sorted.end());
  sketches = std::move(sorted);
}

}  // namespace

SketchFeed::SketchFeed(Sketcher& sketcher)
    : filling_{sketcher.open_stream()},
      sketching_{sketcher.open_stream()},
      chunk_(&filling_.stream->empty_chunk()) {}

void SketchFeed::end_group(Take take) {
  if (chunk_->is_full()) send();
  chunk_->end_group();
  filling_.takes.push_back(std::move(take));
}

void SketchFeed::flush() {
  if (!filling_.takes.empty()) send();
  collect(sketching_);
}

void SketchFeed::send() {
  filling_.stream->start(*chunk_);
  filling_.is_started = true;
  std::swap(filling_, sketching_);
  collect(filling_);
  chunk_ = &filling_.stream->empty_chunk();
}

void SketchFeed::collect(Slot& slot) {
  if (!std::exchange(slot.is_started, false)) return;
  const GroupedSketches results = slot.stream->finish();
  std::vector<std::vector<const Sketch*>> groups(slot.takes.size() + 1);
  for (std::size_t i = 0; i < results.size; ++i) {
    groups.at(results.groups[i]).push_back(&results.sketches[i]);
  }
  for (std::size_t group = 0; group < slot.takes.size(); ++group) {
    for (const Sketch& sketch : unfinished_) groups[group].push_back(&sketch);
    sort_distinct(groups[group]);
    slot.takes[group](groups[group]);
    unfinished_.clear();
  }
  for (const Sketch* sketch : groups.back()) unfinished_.push_back(*sketch);
  slot.takes.clear();
}

}  // namespace faultline
