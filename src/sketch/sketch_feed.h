#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sketch/sketcher.h"

namespace faultline {

/// Takes groups of lines from one thread, and gives back each group's distinct sketches.
///
/// Lines are written straight into a stream's chunk, which for a GPU is pinned memory. Two streams
/// take turns, so one chunk is filled while the other is sketched. Several threads, each with a
/// feed of its own, may share a sketcher. The results depend on neither the kernel nor its chunks'
/// size. Once a method has thrown, the feed must not be used again.
class SketchFeed {
 public:
  /// Receives one sketch for each Sketch::shape other than 0, sorted by shape. They last only for
  /// the call, which must not use the feed.
  using Take = std::function<void(std::span<const Sketch* const>)>;

  /// `sketcher` must outlive the feed.
  explicit SketchFeed(Sketcher& sketcher);

  void add(std::string_view line) {
    if (chunk_->is_full()) send();
    chunk_->add(line);
  }

  /// Makes a group of the lines since the last one. `take` is called by this or a later call of any
  /// method, in the order of the groups.
  void end_group(Take take);
  /// Waits until every group that has ended has been taken.
  void flush();

 private:
  struct Slot {
    std::unique_ptr<SketchStream> stream;
    /// One for each group that ends in the stream's chunk.
    std::vector<Take> takes;
    bool is_started = false;
  };

  void send();
  void collect(Slot& slot);

  Slot filling_;
  Slot sketching_;
  /// The chunk of `filling_`.
  Chunk* chunk_;
  /// The sketches so far of a group that goes on in the next chunk.
  std::vector<Sketch> unfinished_;
};

}  // namespace faultline
