// The kernel's body. nvcc compiles it for a real warp, and the host's compiler for an emulated one.
//
// A warp takes a tile of 32 lines through three phases:
//  1. The lanes copy the tile's bytes to shared memory together, in coalesced 16-byte reads.
//  2. Each lane tokenises, masks and shingles one line, since that work is serial.
//  3. Line by line, each lane computes one band: the shingles are a broadcast, the minima stay in
//     registers, and the 32 keys leave in one coalesced write.
// If only distinct shapes are wanted, a ballot between 2 and 3 drops the lines whose shape another
// line of their group has claimed, and one atomic addition per warp makes room for the rest.
//
// A `Warp` provides:
//   each_lane(f)               calls f(lane) in every lane, then waits for all
//   ballot(f)                  the same, and returns a bit for each lane in which f was true
//   reserve(counter, count)    adds to the counter once, and returns its old value to every lane
//   claim(slot, value)         stores the value if the slot is 0, and returns what it held
//   count_bits(bits)
#pragma once

#include <cstddef>
#include <cstdint>

#include "sketch/minhash.h"

#ifdef __CUDACC__
#define FAULTLINE_DEVICE __device__
#else
#define FAULTLINE_DEVICE
#endif

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array is not device code
namespace faultline::gpu {

constexpr std::uint32_t warp_size = 32;
constexpr std::uint32_t warps_per_block = 4;
constexpr std::uint32_t threads_per_block = warps_per_block * warp_size;
/// How many blocks are meant to share one multiprocessor of an H100.
constexpr std::uint32_t blocks_per_multiprocessor = 5;
static_assert(band_count == warp_size, "a lane owns a band");

/// The unit of a coalesced read.
struct alignas(16) Word {
  char bytes[16];
};
constexpr std::uint32_t word_bytes = sizeof(Word);

/// A chunk of lines and room for its results, all in device memory.
struct KernelArguments {
  /// The lines, as in a LineBatch.
  const Word* text = nullptr;
  const std::uint32_t* offsets = nullptr;
  std::uint32_t line_count = 0;
  Sketch* sketches = nullptr;

  /// A zeroed hash set with `shape_slots(line_count)` slots, for keeping one line of each shape in
  /// each group. Null to keep every line, and then the members below are unused.
  std::uint64_t* shapes = nullptr;
  /// Counts the sketches written, from 0.
  std::uint32_t* kept = nullptr;
  /// As in a Chunk.
  const std::uint32_t* group_ends = nullptr;
  std::uint32_t group_end_count = 0;
  /// Receives the group of each sketch.
  std::uint32_t* groups = nullptr;
};

FAULTLINE_SHARED constexpr std::uint32_t divide_up(std::uint32_t a, std::uint32_t b) {
  return (a + b - 1) / b;
}
FAULTLINE_SHARED constexpr std::uint32_t shape_slots(std::uint32_t lines) { return 2 * lines; }
constexpr std::uint32_t blocks_for(std::uint32_t lines) {
  return divide_up(lines, threads_per_block);
}

/// One warp's shared memory.
struct Tile {
  /// Room for lines of 128 bytes on average. A line that does not fit is read from global memory.
  static constexpr std::uint32_t staged_words = 256;

  Word text[staged_words];
  /// Shingle s of line l is at s * warp_size + l, so that each lane writes to its own bank.
  std::uint32_t shingles[max_shingles * warp_size];
  Shingled lines[warp_size];
  std::uint32_t groups[warp_size];
  TraitTable traits;
};

// Shared memory is what limits the blocks on a multiprocessor. An H100's has 228 KB, of which the
// driver takes 1 KB for each block.
constexpr std::size_t shared_bytes_per_block = warps_per_block * sizeof(Tile);
static_assert(shared_bytes_per_block <= std::size_t{48} * 1024, "too much for a static array");
static_assert(blocks_per_multiprocessor * (shared_bytes_per_block + 1024) <=
                  std::size_t{228} * 1024,
              "fewer blocks fit on a multiprocessor than the launch bounds say");

/// The number of groups that end at or before the line.
FAULTLINE_DEVICE inline std::uint32_t group_of(const KernelArguments& chunk, std::uint32_t line) {
  std::uint32_t low = 0;
  for (std::uint32_t high = chunk.group_end_count; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    if (chunk.group_ends[middle] <= line) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Adds the shape to the chunk's set. Returns true if no lane of any warp had added it before.
template <typename Warp>
FAULTLINE_DEVICE bool claims_shape(const KernelArguments& chunk, std::uint64_t shape) {
  const std::uint32_t slots = shape_slots(chunk.line_count);
  for (std::uint32_t slot = static_cast<std::uint32_t>(shape) % slots;; slot = (slot + 1) % slots) {
    const std::uint64_t held = Warp::claim(&chunk.shapes[slot], shape);
    if (held == 0 || held == shape) return held == 0;
  }
}

/// Phases 1 and 2. Returns a bit for each line that is to be sketched.
template <typename Warp>
FAULTLINE_DEVICE std::uint32_t shingle_tile(const Warp& warp, const KernelArguments& chunk,
                                            std::uint32_t first_line, Tile& tile) {
  const std::uint32_t lines_left = chunk.line_count - first_line;
  const std::uint32_t line_count = lines_left < warp_size ? lines_left : warp_size;
  const std::uint32_t* const offsets = chunk.offsets + first_line;
  const std::uint32_t first_word = offsets[0] / word_bytes;
  const std::uint32_t word_count = divide_up(offsets[line_count], word_bytes) - first_word;

  warp.each_lane([&](std::uint32_t lane) {
    for (std::uint32_t i = lane; i < word_count && i < Tile::staged_words; i += warp_size) {
      tile.text[i] = chunk.text[first_word + i];
    }
    for (std::uint32_t c = lane; c < sizeof tile.traits; c += warp_size) {
      tile.traits.of[c] = token_detail::compute_trait(c);
    }
  });

  return warp.ballot([&](std::uint32_t lane) {
    if (lane >= line_count) return false;
    const std::uint32_t begin = offsets[lane] - first_word * word_bytes;
    const std::uint32_t size = offsets[lane + 1] - offsets[lane] - 1;
    const Word* const text = begin + size <= sizeof tile.text ? tile.text : chunk.text + first_word;
    const Shingled line = shingle(reinterpret_cast<const char*>(text) + begin, size, tile.traits,
                                  &tile.shingles[lane], warp_size);
    tile.lines[lane] = line;
    if (chunk.shapes == nullptr) return true;
    tile.groups[lane] = group_of(chunk, first_line + lane);
    return line.shape != 0 &&
           claims_shape<Warp>(chunk, shape_in_group(line.shape, tile.groups[lane]));
  });
}

/// Phase 3, for one lane: writes one band of the sketch of each line that has a bit in `wanted`.
FAULTLINE_DEVICE inline void write_band(std::uint32_t band, const Tile& tile, std::uint32_t wanted,
                                        Sketch* sketch) {
  std::uint32_t a[rows_per_band];
  std::uint32_t b[rows_per_band];
  for (std::uint32_t row = 0; row < rows_per_band; ++row) {
    a[row] = multiplier(row * band_count + band);
    b[row] = offset(row * band_count + band);
  }
  for (std::uint32_t line = 0; line < warp_size; ++line) {
    if ((wanted >> line & 1U) == 0) continue;
    std::uint32_t least[rows_per_band] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (std::uint32_t s = 0; s < tile.lines[line].count; ++s) {
      const std::uint32_t x = tile.shingles[s * warp_size + line];
      for (std::uint32_t row = 0; row < rows_per_band; ++row) {
        const std::uint32_t permuted = a[row] * x + b[row];
        least[row] = permuted < least[row] ? permuted : least[row];
      }
    }
    std::uint32_t key = 0;
    for (const std::uint32_t value : least) key = band_step(key, value);
    sketch->bands[band] = key;
    if (band == 0) sketch->shape = tile.lines[line].shape;
    ++sketch;
  }
}

/// Runs all three phases for the warp that is number `index` in the grid.
template <typename Warp>
FAULTLINE_DEVICE void sketch_tile(const Warp& warp, const KernelArguments& chunk,
                                  std::uint32_t index, Tile& tile) {
  const std::uint32_t first_line = index * warp_size;
  if (first_line >= chunk.line_count) return;
  const std::uint32_t wanted = shingle_tile(warp, chunk, first_line, tile);
  if (wanted == 0) return;
  const std::uint32_t first_sketch =
      chunk.shapes == nullptr ? first_line : warp.reserve(chunk.kept, Warp::count_bits(wanted));
  warp.each_lane([&](std::uint32_t lane) {
    write_band(lane, tile, wanted, chunk.sketches + first_sketch);
    if (chunk.shapes == nullptr || (wanted >> lane & 1U) == 0) return;
    chunk.groups[first_sketch + Warp::count_bits(wanted & ((1U << lane) - 1))] = tile.groups[lane];
  });
}

}  // namespace faultline::gpu
// NOLINTEND(modernize-avoid-c-arrays)
