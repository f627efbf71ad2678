// Highway compiles this file once per instruction set and picks one at run time.

#include <array>
#include <bit>
#include <utility>

#include "sketch/sketcher.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sketch/simd_sketcher.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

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

/// The keys of as many bands as there are lanes, from `band` on. The four rows are independent,
/// which keeps the multiplier busy.
HWY_INLINE hn::Vec<Lanes> band_keys(const std::uint32_t* shingles, std::uint32_t count,
                                    std::size_t band) {
  static_assert(rows_per_band == 4);
  const Lanes lanes;
  const std::uint32_t* const a = table_of<multiplier>.data() + band;
  const std::uint32_t* const b = table_of<offset>.data() + band;
  const auto permuted = [&](std::size_t row, hn::Vec<Lanes> x) HWY_ATTR {
    return hn::Add(hn::Mul(hn::LoadU(lanes, a + row * band_count), x),
                   hn::LoadU(lanes, b + row * band_count));
  };
  auto least0 = hn::Set(lanes, UINT32_MAX);
  auto least1 = least0;
  auto least2 = least0;
  auto least3 = least0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto x = hn::Set(lanes, shingles[i]);
    least0 = hn::Min(least0, permuted(0, x));
    least1 = hn::Min(least1, permuted(1, x));
    least2 = hn::Min(least2, permuted(2, x));
    least3 = hn::Min(least3, permuted(3, x));
  }
  // band_step, lane by lane.
  const auto mixer = hn::Set(lanes, band_mixer);
  auto key = hn::Mul(least0, mixer);
  key = hn::Mul(hn::Xor(hn::Xor(key, least1), hn::ShiftRight<15>(key)), mixer);
  key = hn::Mul(hn::Xor(hn::Xor(key, least2), hn::ShiftRight<15>(key)), mixer);
  return hn::Mul(hn::Xor(hn::Xor(key, least3), hn::ShiftRight<15>(key)), mixer);
}

/// For distinct shapes it leaves a few repeats in, since `seen` is a cache and not a set.
void sketch_lines(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) {
  std::vector<std::uint64_t> seen(keep == Keep::every_line ? 0 : std::bit_ceil(lines.size()));
  const Lanes lanes;
  std::array<std::uint32_t, max_shingles> shingles{};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = lines[i];
    const Shingled line =
        shingle(text.data(), static_cast<std::uint32_t>(text.size()), host_traits, shingles.data());
    if (!seen.empty() &&
        std::exchange(seen[line.shape & (seen.size() - 1)], line.shape) == line.shape) {
      continue;
    }
    Sketch& sketch = sketches.emplace_back();
    sketch.shape = line.shape;
    for (std::size_t band = 0; band < band_count; band += hn::Lanes(lanes)) {
      hn::StoreU(band_keys(shingles.data(), line.count, band), lanes, &sketch.bands[band]);
    }
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace faultline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultline {
namespace {

HWY_EXPORT(sketch_lines);
HWY_EXPORT(target_name);

class SimdSketcher final : public Sketcher {
 public:
  std::string name() const override {
    return std::string("simd (") + HWY_DYNAMIC_DISPATCH(target_name)() + ")";
  }

  void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) override {
    sketches.clear();
    HWY_DYNAMIC_DISPATCH(sketch_lines)(lines, keep, sketches);
    if (keep == Keep::distinct_shapes) keep_distinct(sketches);
  }
};

}  // namespace

std::unique_ptr<Sketcher> make_simd_sketcher() { return std::make_unique<SimdSketcher>(); }

}  // namespace faultline
#endif
