#include "cluster/noise.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

namespace faultline {

static_assert(std::endian::native == std::endian::little, "lines are stored as they lie in memory");

namespace {

/// g++ would drop a call that only prefetches, unless it is inlined.
[[gnu::always_inline]] inline void prefetch(const Sketch& sketch) {
  __builtin_prefetch(&sketch.shape);
  __builtin_prefetch(&sketch.bands[band_count / 2 - 2]);
  __builtin_prefetch(&sketch.bands[band_count - 1]);
}

}  // namespace

Noise::KnownLine::KnownLine(const Sketch& sketch) : shape(sketch.shape) {
  static_assert(sizeof(KnownLine) == 64);
  std::copy_n(sketch.bands, indexed_bands, indexed.begin());
  for (std::size_t i = 0; i < others.size(); ++i) {
    others[i] = static_cast<std::uint8_t>(sketch.bands[indexed_bands + i] >> 24U);
  }
}

Noise::Keys Noise::KnownLine::keys() const {
  Keys all{};
  std::ranges::transform(indexed, all.begin(), [](auto band) { return avalanche(band); });
  all.back() = static_cast<std::uint32_t>(shape);
  return all;
}

bool Noise::KnownLine::is_nearly(const KnownLine& other) const {
  // Half of the bands agree at a similarity of 0.84.
  constexpr std::uint32_t bands_to_agree = band_count / 2;
  const auto count_equal = [](const auto& ours, const auto& theirs) {
    // A count as narrow as the items lets the compiler compare them all at once.
    std::remove_cvref_t<decltype(ours[0])> count = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i] == theirs[i]) ++count;
    }
    return count;
  };
  const std::uint32_t agreeing =
      count_equal(indexed, other.indexed) + count_equal(others, other.others);
  return agreeing >= bands_to_agree;
}

Noise::Noise(std::string_view bytes) : lines_(bytes.size() / sizeof(KnownLine)) {
  if (lines_.empty()) return;
  std::memcpy(static_cast<void*>(lines_.data()), bytes.data(), lines_.size() * sizeof(KnownLine));
  buckets_.reserve(lines_.size() * std::tuple_size_v<Keys>);
  for (std::uint32_t line = 0; line < lines_.size(); ++line) index(line, lines_[line].keys());
}

std::string_view Noise::bytes() const {
  if (lines_.empty()) return "";
  return {reinterpret_cast<const char*>(lines_.data()), lines_.size() * sizeof(KnownLine)};
}

void Noise::add(std::span<const Sketch* const> lines) {
  const std::size_t room = std::min(lines_.size() + lines.size(), max_lines);
  lines_.reserve(room);
  buckets_.reserve(room * std::tuple_size_v<Keys>);
  // A batch of lines and their buckets are loaded together, rather than each being waited for.
  constexpr std::size_t batch = 16;
  std::array<KnownLine, batch> known;
  std::array<Keys, batch> keys{};
  for (; !lines.empty(); lines = lines.subspan(std::min(batch, lines.size()))) {
    const std::size_t count = std::min(batch, lines.size());
    for (std::size_t i = 0; i < count; ++i) {
      known[i] = KnownLine(*lines[i]);
      keys[i] = known[i].keys();
      for (const std::uint32_t key : keys[i]) buckets_.prefetch(key);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (batch + i < lines.size()) prefetch(*lines[batch + i]);
      if (lines_.size() >= max_lines) return;
      if (contains(known[i], keys[i])) continue;
      index(static_cast<std::uint32_t>(lines_.size()), keys[i]);
      lines_.push_back(known[i]);
    }
  }
}

void Noise::index(std::uint32_t line, const Keys& keys) {
  for (const std::uint32_t key : keys) buckets_.insert(key, line);
}

bool Noise::contains(const KnownLine& line, const Keys& keys) const {
  bool is_known = false;
  for (const std::uint32_t key : keys) {
    buckets_.for_each(key, [&](std::uint32_t other) { is_known |= line.is_nearly(lines_[other]); });
    if (is_known) break;
  }
  return is_known;
}

bool Noise::contains(const Sketch& line) const {
  const KnownLine known(line);
  return contains(known, known.keys());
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
