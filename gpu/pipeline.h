#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sketch/sketcher.h"

namespace faultline::gpu {

/// Lines per launch: a thousand warps, and at most 16 MB of text.
constexpr std::uint32_t chunk_lines = 1U << 15U;

/// The lines of one launch: from one to `chunk_lines` lines of a LineBatch, which it views.
struct Chunk {
  std::string_view text;
  /// The `line_count + 1` boundaries of the lines, counted from the start of the batch.
  const std::uint32_t* offsets;
  std::uint32_t line_count;
  Keep keep;
};

/// A CUDA stream or its emulation, which sketches one chunk at a time while the caller goes on.
/// Both methods throw Error on a device fault.
class Stream {
 public:
  Stream() = default;
  virtual ~Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  virtual void start(const Chunk& chunk) = 0;
  /// Waits for the chunk and appends its sketches. Distinct ones come in any order.
  virtual void finish(std::vector<Sketch>& sketches) = 0;
};

/// A sketcher that gives chunks to two streams in turn, so that one's copies overlap the other's
/// kernel.
std::unique_ptr<Sketcher> make_pipeline(std::string name, std::unique_ptr<Stream> first,
                                        std::unique_ptr<Stream> second);

/// A stream that runs the kernel's own source on the CPU, over the grid that a device would.
std::unique_ptr<Stream> make_emulated_stream();

}  // namespace faultline::gpu
