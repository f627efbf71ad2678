#include <bitset>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "gpu/kernel.h"
#include "gpu/queue.h"

namespace faultline::gpu {
namespace {

/// Fills memory that has no value yet, so that reading it gives a wrong result.
constexpr char rubbish = 'x';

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

void emulate_kernel(KernelArguments chunk) {
  // These copies have no byte to spare, so that AddressSanitizer sees any read out of bounds.
  const std::vector offsets(chunk.offsets, chunk.offsets + chunk.line_count + 1);
  const std::vector text(chunk.text, chunk.text + divide_up(offsets.back(), word_bytes));
  const std::vector group_ends(chunk.group_ends, chunk.group_ends + chunk.group_end_count);
  chunk.offsets = offsets.data();
  chunk.text = text.data();
  chunk.group_ends = group_ends.data();

  const auto tile = std::make_unique<Tile>();
  for (std::uint32_t warp = blocks_for(chunk.line_count) * warps_per_block; warp-- > 0;) {
    std::memset(tile.get(), rubbish, sizeof(Tile));
    sketch_tile(EmulatedWarp{warp % 2 == 0}, chunk, warp, *tile);
  }
}

class RubbishMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    return std::memset(std::pmr::new_delete_resource()->allocate(bytes, alignment), rubbish, bytes);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

class EmulatedQueue final : public Queue {
 public:
  explicit EmulatedQueue(Completion completion) : completion_(completion) {}
  /// A device would still run what is queued, and AddressSanitizer sees if its memory has gone.
  ~EmulatedQueue() override { run_queued(); }
  EmulatedQueue(const EmulatedQueue&) = delete;
  EmulatedQueue& operator=(const EmulatedQueue&) = delete;

  std::pmr::memory_resource& pinned_memory() override { return memory_; }
  std::pmr::memory_resource& device_memory() override { return memory_; }

  void upload(void* device, const void* host, std::size_t bytes) override {
    enqueue([=] { std::memcpy(device, host, bytes); });
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    std::memset(host, rubbish, bytes);
    enqueue([=] { std::memcpy(host, device, bytes); });
  }
  void clear(void* device, std::size_t bytes) override {
    enqueue([=] { std::memset(device, 0, bytes); });
  }
  void launch(const KernelArguments& arguments) override {
    enqueue([=] { emulate_kernel(arguments); });
  }
  void wait() override { run_queued(); }

 private:
  void enqueue(std::function<void()> operation) {
    queued_.push_back(std::move(operation));
    if (completion_ == Completion::at_once) run_queued();
  }

  void run_queued() {
    for (const auto& operation : std::exchange(queued_, {})) operation();
  }

  Completion completion_;
  RubbishMemory memory_;
  std::vector<std::function<void()>> queued_;
};

}  // namespace

std::unique_ptr<Queue> make_emulated_queue(Completion completion) {
  return std::make_unique<EmulatedQueue>(completion);
}

}  // namespace faultline::gpu
