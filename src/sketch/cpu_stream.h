#pragma once

#include <cstdint>
#include <vector>

#include "sketch/sketcher.h"

namespace faultline {

/// A stream that does its work in `start`, on the calling thread.
class CpuStream final : public SketchStream {
 public:
  /// Appends what SketchStream::finish is to return.
  using Kernel = void (*)(const Chunk& chunk, std::vector<Sketch>& sketches,
                          std::vector<std::uint32_t>& groups);

  explicit CpuStream(Kernel kernel) : kernel_(kernel) {}

  Chunk& empty_chunk() override {
    chunk_.clear();
    return chunk_;
  }
  void start(const Chunk& chunk) override {
    sketches_.clear();
    groups_.clear();
    kernel_(chunk, sketches_, groups_);
  }
  GroupedSketches finish() override { return {sketches_.data(), groups_.data(), groups_.size()}; }

 private:
  /// Small enough to stay in the processor's cache, and large enough to hold most repeats.
  static constexpr Chunk::Limits limits{1U << 14U, 1U << 20U};

  Kernel kernel_;
  Chunk chunk_{limits};
  std::vector<Sketch> sketches_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace faultline
