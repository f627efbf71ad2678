#include "cluster/noise.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace faultline {
namespace {

/// Lines are nearly equal if this many bands agree. Half do at a similarity of 0.84.
constexpr std::uint32_t bands_to_agree = band_count / 2;
/// Only this many bands are indexed. Nearly equal lines differ in all of them 1 time in 800.
constexpr std::uint32_t indexed_bands = 8;
/// A band's bucket may be full, so a line is also indexed by its shape.
constexpr std::uint32_t keys_per_line = indexed_bands + 1;

static_assert(std::endian::native == std::endian::little,
              "sketches are stored as they lie in memory");

std::array<std::uint32_t, keys_per_line> bucket_keys_of(const Sketch& line) {
  std::array<std::uint32_t, keys_per_line> keys{};
  for (std::uint32_t band = 0; band < indexed_bands; ++band) {
    keys[band] = avalanche(line.bands[band]);
  }
  keys.back() = static_cast<std::uint32_t>(line.shape);
  return keys;
}

bool nearly_equal(const Sketch& a, const Sketch& b) {
  std::uint32_t agreeing = 0;
  for (std::uint32_t band = 0; band < band_count; ++band) {
    agreeing += a.bands[band] == b.bands[band] ? 1 : 0;
  }
  return agreeing >= bands_to_agree;
}

}  // namespace

Noise::Noise(std::string_view bytes) : lines_(bytes.size() / sizeof(Sketch)) {
  if (lines_.empty()) return;
  std::memcpy(lines_.data(), bytes.data(), lines_.size() * sizeof(Sketch));
  buckets_.reserve(lines_.size() * keys_per_line);
  for (std::uint32_t line = 0; line < lines_.size(); ++line) index(line);
}

std::string_view Noise::bytes() const {
  if (lines_.empty()) return "";
  return {reinterpret_cast<const char*>(lines_.data()), lines_.size() * sizeof(Sketch)};
}

void Noise::add(std::span<const Sketch* const> lines) {
  const std::size_t room = std::min(lines_.size() + lines.size(), max_lines);
  lines_.reserve(room);
  buckets_.reserve(room * keys_per_line);
  for (const Sketch* line : lines) {
    if (lines_.size() >= max_lines) return;
    if (contains(*line)) continue;
    lines_.push_back(*line);
    index(static_cast<std::uint32_t>(lines_.size() - 1));
  }
}

void Noise::index(std::uint32_t line) {
  for (const std::uint32_t key : bucket_keys_of(lines_[line])) buckets_.insert(key, line);
}

bool Noise::contains(const Sketch& line) const {
  bool is_known = false;
  for (const std::uint32_t key : bucket_keys_of(line)) {
    buckets_.for_each(key,
                      [&](std::uint32_t other) { is_known |= nearly_equal(line, lines_[other]); });
    if (is_known) break;
  }
  return is_known;
}

bool Noise::contains(std::string_view line) const {
  LineBatch batch;
  batch.add(line);
  std::vector<Sketch> sketches;
  make_simd_sketcher()->sketch(batch, sketches);
  return contains(sketches.front());
}

void NoiseLearner::add(std::string_view line) {
  // A group's sketches are held until it ends. They are added in order of shape, so this number
  // also decides which of two nearly equal lines is kept.
  constexpr std::size_t lines_per_group = std::size_t{1} << 18U;
  if (line.empty()) return;
  feed_.add(line);
  if (++lines_in_group_ < lines_per_group) return;
  lines_in_group_ = 0;
  feed_.end_group([this](std::span<const Sketch* const> lines) { noise_.add(lines); });
}

void NoiseLearner::end_job(std::function<void(Noise)> take) {
  lines_in_group_ = 0;
  feed_.end_group([this, take_noise = std::move(take)](std::span<const Sketch* const> lines) {
    noise_.add(lines);
    take_noise(std::exchange(noise_, {}));
  });
}

Noise NoiseLearner::finish() {
  Noise learnt;
  end_job([&](Noise noise) { learnt = std::move(noise); });
  flush();
  return learnt;
}

}  // namespace faultline
