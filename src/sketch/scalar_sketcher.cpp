#include <algorithm>
#include <array>
#include <unordered_set>

#include "sketch/cpu_stream.h"
#include "sketch/sketcher.h"

namespace faultline {
namespace {

Sketch sketch_line(std::string_view text) {
  std::array<std::uint32_t, max_shingles> shingles{};
  const Shingled line =
      shingle(text.data(), static_cast<std::uint32_t>(text.size()), host_traits, shingles.data());
  Sketch sketch{line.shape, {}};
  for (std::uint32_t permutation = 0; permutation < permutation_count; ++permutation) {
    const std::uint32_t a = multiplier(permutation);
    const std::uint32_t b = offset(permutation);
    std::uint32_t least = UINT32_MAX;
    for (std::uint32_t s = 0; s < line.count; ++s) least = std::min(least, a * shingles[s] + b);
    std::uint32_t& key = sketch.bands[permutation % band_count];
    key = band_step(key, least);
  }
  return sketch;
}

void sketch_each_shape(const Chunk& chunk, std::vector<Sketch>& sketches,
                       std::vector<std::uint32_t>& groups) {
  const auto& ends = chunk.group_ends();
  std::size_t line = 0;
  for (std::uint32_t group = 0; group <= ends.size(); ++group) {
    std::unordered_set<std::uint64_t> seen{0};
    for (; line < (group < ends.size() ? ends[group] : chunk.lines().size()); ++line) {
      const Sketch sketch = sketch_line(chunk.lines()[line]);
      if (!seen.insert(sketch.shape).second) continue;
      sketches.push_back(sketch);
      groups.push_back(group);
    }
  }
}

class ScalarSketcher final : public Sketcher {
 public:
  std::string name() const override { return "scalar"; }

  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    sketches.resize(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) sketches[i] = sketch_line(lines[i]);
  }

  std::unique_ptr<SketchStream> open_stream() override {
    return std::make_unique<CpuStream>(sketch_each_shape);
  }
};

}  // namespace

std::unique_ptr<Sketcher> make_scalar_sketcher() { return std::make_unique<ScalarSketcher>(); }

}  // namespace faultline
