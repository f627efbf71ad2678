#include <algorithm>
#include <array>

#include "sketch/sketcher.h"

namespace faultline {
namespace {

class ScalarSketcher final : public Sketcher {
 public:
  std::string name() const override { return "scalar"; }

  void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) override {
    sketches.assign(lines.size(), {});
    std::array<std::uint32_t, max_shingles> shingles{};
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string_view text = lines[i];
      const Shingled line = shingle(text.data(), static_cast<std::uint32_t>(text.size()),
                                    host_traits, shingles.data());
      sketches[i].shape = line.shape;
      for (std::uint32_t permutation = 0; permutation < permutation_count; ++permutation) {
        const std::uint32_t a = multiplier(permutation);
        const std::uint32_t b = offset(permutation);
        std::uint32_t least = UINT32_MAX;
        for (std::uint32_t s = 0; s < line.count; ++s) least = std::min(least, a * shingles[s] + b);
        std::uint32_t& key = sketches[i].bands[permutation % band_count];
        key = band_step(key, least);
      }
    }
    if (keep == Keep::distinct_shapes) keep_distinct(sketches);
  }
};

}  // namespace

std::unique_ptr<Sketcher> make_scalar_sketcher() { return std::make_unique<ScalarSketcher>(); }

}  // namespace faultline
