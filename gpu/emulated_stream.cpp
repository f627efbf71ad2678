#include <bitset>
#include <cstring>
#include <utility>

#include "gpu/kernel.h"
#include "gpu/pipeline.h"

namespace faultline::gpu {
namespace {

/// Lanes run one after another, upwards in some warps and downwards in others, so that a phase in
/// which one lane relies on another gives a wrong result here too.
struct EmulatedWarp {
  bool runs_downwards;

  template <typename Work>
  void each_lane(Work work) const {
    for (std::uint32_t i = 0; i < warp_size; ++i) work(runs_downwards ? warp_size - 1 - i : i);
  }
  template <typename Vote>
  std::uint32_t ballot(Vote vote) const {
    std::uint32_t bits = 0;
    each_lane([&](std::uint32_t lane) { bits |= (vote(lane) ? 1U : 0U) << lane; });
    return bits;
  }
  static std::uint32_t reserve(std::uint32_t* counter, std::uint32_t count) {
    return std::exchange(*counter, *counter + count);
  }
  static std::uint64_t claim(std::uint64_t* slot, std::uint64_t value) {
    return *slot == 0 ? std::exchange(*slot, value) : *slot;
  }
  static std::uint32_t count_bits(std::uint32_t bits) {
    return static_cast<std::uint32_t>(std::bitset<warp_size>(bits).count());
  }
};

class EmulatedStream final : public Stream {
 public:
  /// Buffers have no byte to spare, so that AddressSanitizer sees any access out of bounds.
  void start(const Chunk& chunk) override {
    std::vector<Word> text(divide_up(static_cast<std::uint32_t>(chunk.text.size()), word_bytes));
    chunk.text.copy(reinterpret_cast<char*>(text.data()), chunk.text.size());
    const std::vector<std::uint32_t> offsets(chunk.offsets, chunk.offsets + chunk.line_count + 1);
    std::vector<std::uint64_t> shapes(shape_slots(chunk.line_count));
    std::uint32_t kept = 0;
    const bool is_distinct = chunk.keep == Keep::distinct_shapes;
    sketches_ = std::vector<Sketch>(chunk.line_count);
    const KernelArguments arguments{text.data(),
                                    offsets.data(),
                                    chunk.line_count,
                                    sketches_.data(),
                                    is_distinct ? shapes.data() : nullptr,
                                    &kept};

    const auto tile = std::make_unique<Tile>();
    for (std::uint32_t warp = blocks_for(chunk.line_count) * warps_per_block; warp-- > 0;) {
      std::memset(tile.get(), 'x', sizeof(Tile));  // shared memory starts as rubbish
      sketch_tile(EmulatedWarp{warp % 2 == 0}, arguments, warp, *tile);
    }
    if (is_distinct) sketches_.resize(kept);
  }

  void finish(std::vector<Sketch>& sketches) override {
    sketches.insert(sketches.end(), sketches_.begin(), sketches_.end());
  }

 private:
  std::vector<Sketch> sketches_;
};

}  // namespace

std::unique_ptr<Stream> make_emulated_stream() { return std::make_unique<EmulatedStream>(); }

}  // namespace faultline::gpu
