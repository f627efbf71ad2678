#include "cluster/noise.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>

namespace faultline {
namespace {

/// Lines are nearly equal if this many bands agree. Half do at a similarity of 0.84.
constexpr std::uint32_t bands_to_agree = band_count / 2;
/// Only this many bands are indexed. Nearly equal lines differ in all of them 1 time in 800.
constexpr std::uint32_t indexed_bands = 8;

bool nearly_equal(const Sketch& a, const Sketch& b) {
  return std::inner_product(std::begin(a.bands), std::end(a.bands), std::begin(b.bands), 0U,
                            std::plus{}, std::equal_to{}) >= bands_to_agree;
}

}  // namespace

void Noise::Learner::add(std::string_view line) {
  constexpr std::size_t batch_size = std::size_t{1} << 18U;
  if (!line.empty()) batch_.add(line);
  if (batch_.size() == batch_size) flush();
}

void Noise::Learner::flush() {
  sketcher_.sketch(batch_, Keep::distinct_shapes, sketches_);
  for (const Sketch& sketch : sketches_) noise_.add(sketch);
  batch_.clear();
}

Noise::Noise(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little,
                "sketches are stored as they lie in memory");
  for (; bytes.size() >= sizeof(Sketch); bytes.remove_prefix(sizeof(Sketch))) {
    Sketch sketch{};
    std::memcpy(&sketch, bytes.data(), sizeof sketch);
    insert(sketch);
  }
}

std::string Noise::serialise() const {
  std::string bytes(lines_.size() * sizeof(Sketch), '\0');
  if (!lines_.empty()) std::memcpy(bytes.data(), lines_.data(), bytes.size());
  return bytes;
}

void Noise::add(const Sketch& line) {
  if (lines_.size() < max_lines && line.shape != 0 && !contains(line)) insert(line);
}

void Noise::insert(const Sketch& line) {
  for (std::uint32_t band = 0; band < indexed_bands; ++band) {
    buckets_.insert(avalanche(line.bands[band]), static_cast<std::uint32_t>(lines_.size()));
  }
  shapes_.insert(line.shape);
  lines_.push_back(line);
}

bool Noise::contains(const Sketch& line) const {
  if (shapes_.contains(line.shape)) return true;
  std::vector<std::uint32_t> candidates;
  for (std::uint32_t band = 0; band < indexed_bands; ++band) {
    buckets_.find(avalanche(line.bands[band]), candidates);
  }
  return std::ranges::any_of(
      candidates, [&](std::uint32_t index) { return nearly_equal(line, lines_[index]); });
}

bool Noise::contains(std::string_view line) const {
  LineBatch batch;
  batch.add(line);
  std::vector<Sketch> sketches;
  make_simd_sketcher()->sketch(batch, Keep::every_line, sketches);
  return contains(sketches.front());
}

}  // namespace faultline
