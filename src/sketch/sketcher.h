#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sketch/line_batch.h"
#include "sketch/minhash.h"

namespace faultline {

inline bool operator==(const Sketch& a, const Sketch& b) {
  return a.shape == b.shape && std::equal(a.bands, a.bands + band_count, b.bands);
}

/// A view of some sketches, with the number in its Chunk of the group that each is from.
struct GroupedSketches {
  const Sketch* sketches = nullptr;
  const std::uint32_t* groups = nullptr;
  std::size_t size = 0;
};

/// Sketches one chunk at a time, on a device while the caller goes on. Logs repeat themselves, so
/// it drops repeats, which leaves far less to compute and to copy. For one thread at a time.
/// `start` and `finish` throw Error on a device's fault, after which the stream must not be used.
class SketchStream {
 public:
  SketchStream() = default;
  virtual ~SketchStream() = default;
  SketchStream(const SketchStream&) = delete;
  SketchStream& operator=(const SketchStream&) = delete;

  /// Returns the stream's own chunk, cleared. It has the size and the kind of memory that suit the
  /// kernel. Do not call this between `start` and `finish`.
  virtual Chunk& empty_chunk() = 0;
  /// Starts on a chunk, which must not change until `finish` returns. It may be another stream's,
  /// but a device takes none that is larger than its own.
  virtual void start(const Chunk& chunk) = 0;
  /// Waits for the chunk. Returns, in any order, a sketch for each Sketch::shape other than 0 that
  /// each group has. A few repeats may be left. The view lasts until the next `start`.
  virtual GroupedSketches finish() = 0;
};

/// A kernel that masks and sketches lines. All kernels give the same bits.
class Sketcher {
 public:
  Sketcher() = default;
  virtual ~Sketcher() = default;
  Sketcher(const Sketcher&) = delete;
  Sketcher& operator=(const Sketcher&) = delete;

  /// The kernel's name, such as "simd (AVX2)".
  virtual std::string name() const = 0;
  /// How many lines `sketch` is best given at once.
  virtual std::size_t batch_lines() const { return std::size_t{1} << 13U; }
  /// Replaces the contents of `sketches` with the sketch of each line. For one thread at a time.
  virtual void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) = 0;
  /// Returns a stream that must not outlive the sketcher. Any thread may call this, and streams may
  /// run side by side, unless the sketcher's maker says otherwise.
  virtual std::unique_ptr<SketchStream> open_stream() = 0;
};

/// The plain kernel, which is the reference that the others are tested against.
std::unique_ptr<Sketcher> make_scalar_sketcher();
/// A kernel that uses the widest SIMD instructions that this processor has.
std::unique_ptr<Sketcher> make_simd_sketcher();

}  // namespace faultline
