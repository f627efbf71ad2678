// Highway compiles this file once per instruction set and picks one at run time.

#include <array>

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
  constexpr std::size_t row = band_count;
  const auto a0 = hn::LoadU(lanes, a), b0 = hn::LoadU(lanes, b);
  const auto a1 = hn::LoadU(lanes, a + row), b1 = hn::LoadU(lanes, b + row);
  const auto a2 = hn::LoadU(lanes, a + 2 * row), b2 = hn::LoadU(lanes, b + 2 * row);
  const auto a3 = hn::LoadU(lanes, a + 3 * row), b3 = hn::LoadU(lanes, b + 3 * row);
  auto least0 = hn::Set(lanes, UINT32_MAX), least1 = least0, least2 = least0, least3 = least0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto x = hn::Set(lanes, shingles[i]);
    least0 = hn::Min(least0, hn::Add(hn::Mul(a0, x), b0));
    least1 = hn::Min(least1, hn::Add(hn::Mul(a1, x), b1));
    least2 = hn::Min(least2, hn::Add(hn::Mul(a2, x), b2));
    least3 = hn::Min(least3, hn::Add(hn::Mul(a3, x), b3));
  }
  // band_step, lane by lane.
  const auto mixer = hn::Set(lanes, band_mixer);
  auto key = hn::Mul(least0, mixer);
  key = hn::Mul(hn::Xor(hn::Xor(key, least1), hn::ShiftRight<15>(key)), mixer);
  key = hn::Mul(hn::Xor(hn::Xor(key, least2), hn::ShiftRight<15>(key)), mixer);
  return hn::Mul(hn::Xor(hn::Xor(key, least3), hn::ShiftRight<15>(key)), mixer);
}

void sketch_lines(const LineBatch& lines, Sketch* sketches) {
  const Lanes lanes;
  std::array<std::uint32_t, max_shingles> shingles{};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = lines[i];
    const Shingled line =
        shingle(text.data(), static_cast<std::uint32_t>(text.size()), host_traits, shingles.data());
    sketches[i].shape = line.shape;
    for (std::size_t band = 0; band < band_count; band += hn::Lanes(lanes)) {
      hn::StoreU(band_keys(shingles.data(), line.count, band), lanes, &sketches[i].bands[band]);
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

  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    sketches.resize(lines.size());
    HWY_DYNAMIC_DISPATCH(sketch_lines)(lines, sketches.data());
  }
};

}  // namespace

std::unique_ptr<Sketcher> make_simd_sketcher() { return std::make_unique<SimdSketcher>(); }

}  // namespace faultline
#endif
