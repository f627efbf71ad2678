// Highway compiles this file once per instruction set and picks one at run time.

#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "sketch/cpu_stream.h"
#include "sketch/sketcher.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sketch/simd_sketcher.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway's last resort has one lane, which cannot hold the bytes of a word.
#if HWY_TARGET != HWY_SCALAR
#include "sketch/shingler-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace faultline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<std::uint32_t, band_count>;

template <auto coefficient>
constexpr auto table_of = [] {
  std::array<std::uint32_t, permutation_count> table{};
  for (std::uint32_t i = 0; i < permutation_count; ++i) table[i] = coefficient(i);
  return table;
}();

/// The hashes of a line's tokens, and as many shingles.
struct Tokens {
  std::span<const std::uint32_t> hashes;
  std::span<const std::uint32_t> shingles;
};

using Minima = std::array<std::uint32_t, permutation_count>;

/// Finds the least shingle under each row's permutation, for as many bands as there are lanes. The
/// four rows are independent, which keeps the multiplier busy. It calls `beside(i)` with each
/// shingle's index, so that scalar work can run while the vector units are busy.
template <typename Beside>
HWY_INLINE void find_minima(std::span<const std::uint32_t> shingles, std::size_t band,
                            Minima& minima, Beside beside) {
  static_assert(rows_per_band == 4);
  const Lanes lanes;
  const auto of_row = [&](const Minima& table, std::size_t row)
                          HWY_ATTR { return hn::LoadU(lanes, &table[row * band_count + band]); };
  const auto permuted = [&](std::size_t row, hn::Vec<Lanes> x) HWY_ATTR {
    return hn::Add(hn::Mul(of_row(table_of<multiplier>, row), x), of_row(table_of<offset>, row));
  };
  auto least0 = hn::Set(lanes, UINT32_MAX);
  auto least1 = least0;
  auto least2 = least0;
  auto least3 = least0;
  for (std::size_t i = 0; i < shingles.size(); ++i) {
    beside(i);
    const auto x = hn::Set(lanes, shingles[i]);
    least0 = hn::Min(least0, permuted(0, x));
    least1 = hn::Min(least1, permuted(1, x));
    least2 = hn::Min(least2, permuted(2, x));
    least3 = hn::Min(least3, permuted(3, x));
  }
  hn::StoreU(least0, lanes, &minima[band]);
  hn::StoreU(least1, lanes, &minima[band + band_count]);
  hn::StoreU(least2, lanes, &minima[band + std::size_t{2} * band_count]);
  hn::StoreU(least3, lanes, &minima[band + std::size_t{3} * band_count]);
}

HWY_INLINE void write_sketch(const Tokens& line, Sketch& sketch) {
  const Lanes lanes;
  Minima minima;
  std::uint64_t shape = 0;
  find_minima(line.shingles, 0, minima,
              [&](std::size_t i) { shape = shape_step(shape, line.hashes[i]); });
  sketch.shape = shape;
#pragma GCC unroll 4
  for (std::size_t band = hn::Lanes(lanes); band < band_count; band += hn::Lanes(lanes)) {
    find_minima(line.shingles, band, minima, [](std::size_t /*i*/) {});
  }
  // band_step, lane by lane.
  const auto mixer = hn::Set(lanes, band_mixer);
#pragma GCC unroll 4
  for (std::size_t band = 0; band < band_count; band += hn::Lanes(lanes)) {
    auto key = hn::Mul(hn::LoadU(lanes, &minima[band]), mixer);
#pragma GCC unroll 4
    for (std::size_t row = 1; row < rows_per_band; ++row) {
      const auto least = hn::LoadU(lanes, &minima[row * band_count + band]);
      key = hn::Mul(hn::Xor(hn::Xor(key, least), hn::ShiftRight<15>(key)), mixer);
    }
    hn::StoreU(key, lanes, &sketch.bands[band]);
  }
}

/// Calls `visit(index, Tokens)` for each line in order.
template <typename Visit>
HWY_INLINE void tokenise_lines(const LineBatch& lines, Visit visit) {
#if HWY_TARGET == HWY_SCALAR
  std::array<std::uint32_t, max_shingles> hashes{};
  std::array<std::uint32_t, max_shingles> shingles{};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t count = hash_tokens(
        lines[i].data(), static_cast<std::uint32_t>(lines[i].size()), host_traits, hashes.data());
    for (std::size_t s = 0; s < count; ++s)
      shingles[s] = shingle_of(s == 0 ? 0 : hashes[s - 1], hashes[s]);
    visit(i, Tokens{{hashes.data(), count}, {shingles.data(), count}});
  }
#else
  constexpr std::size_t cache_line_bytes = 64;
  const auto shingler = std::make_unique_for_overwrite<Shingler>();
  for (std::size_t i = 0; i < lines.size();) {
    for (const Shingler::Line& line : shingler->read(lines, i)) {
      // The next block of text is loaded while the vector units are busy with this one.
      const std::size_t ahead = lines.offsets()[i] + PieceFinder::max_block_bytes;
      if (ahead + cache_line_bytes < lines.bytes().size()) {
        __builtin_prefetch(&lines.bytes()[ahead]);
        __builtin_prefetch(&lines.bytes()[ahead + cache_line_bytes]);
      }
      visit(i++, Tokens{shingler->tokens_of(line), shingler->shingles_of(line)});
    }
  }
#endif
}

void sketch_lines(const LineBatch& lines, std::vector<Sketch>& sketches) {
  sketches.resize(lines.size());
  tokenise_lines(
      lines, [&](std::size_t i, const Tokens& line) HWY_ATTR { write_sketch(line, sketches[i]); });
}

/// It leaves a few repeats in, since `seen` is a cache and not a set.
void sketch_shapes(const Chunk& chunk, std::vector<Sketch>& sketches,
                   std::vector<std::uint32_t>& groups) {
  std::vector<std::uint64_t> seen(std::bit_ceil(chunk.lines().size()));
  const auto& ends = chunk.group_ends();
  std::uint32_t group = 0;
  tokenise_lines(chunk.lines(), [&](std::size_t i, const Tokens& line) HWY_ATTR {
    while (group < ends.size() && ends[group] <= i) ++group;
    const std::uint64_t shape =
        std::accumulate(line.hashes.begin(), line.hashes.end(), std::uint64_t{0},
                        [](auto sum, auto hash) { return shape_step(sum, hash); });
    const std::uint64_t key = shape_in_group(shape, group);
    if (shape == 0 || std::exchange(seen[key & (seen.size() - 1)], key) == key) return;
    write_sketch(line, sketches.emplace_back());
    groups.push_back(group);
  });
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace faultline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultline {
namespace {

HWY_EXPORT(sketch_lines);
HWY_EXPORT(sketch_shapes);
HWY_EXPORT(target_name);

class SimdSketcher final : public Sketcher {
 public:
  std::string name() const override {
    return std::string("simd (") + HWY_DYNAMIC_DISPATCH(target_name)() + ")";
  }

  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    HWY_DYNAMIC_DISPATCH(sketch_lines)(lines, sketches);
  }

  std::unique_ptr<SketchStream> open_stream() override {
    return std::make_unique<CpuStream>(HWY_DYNAMIC_DISPATCH(sketch_shapes));
  }
};

}  // namespace

std::unique_ptr<Sketcher> make_simd_sketcher() { return std::make_unique<SimdSketcher>(); }

}  // namespace faultline
#endif
