#include "gpu/device_sketcher.h"

#include "faultline/error.h"
#include "gpu/parity.h"
#include "sketch/offloading.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using gpu::Completion;
using testing::StartsWith;

constexpr Chunk::Limits small_chunk{256, 1U << 15U};
/// Large enough for the chunks that the CPU's streams fill.
constexpr Chunk::Limits roomy_chunk{1U << 15U, 1U << 22U};

/// An emulated queue that completes late, with a test's own idea of waiting.
class WatchedQueue final : public gpu::Queue {
 public:
  struct Watch {
    /// Called for each `wait`, which is skipped if this returns false.
    std::function<bool()> may_wait = [] { return true; };
    std::size_t downloaded_bytes = 0;
    /// How many queues have a launch that has not been waited for, now and at the most.
    int running = 0;
    int most_running = 0;
  };

  explicit WatchedQueue(Watch& watch) : watch_(watch) {}

  std::pmr::memory_resource& pinned_memory() override { return queue_->pinned_memory(); }
  std::pmr::memory_resource& device_memory() override { return queue_->device_memory(); }
  void upload(void* device, const void* host, std::size_t bytes) override {
    queue_->upload(device, host, bytes);
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    watch_.downloaded_bytes += bytes;
    queue_->download(host, device, bytes);
  }
  void clear(void* device, std::size_t bytes) override { queue_->clear(device, bytes); }
  void launch(const gpu::KernelArguments& arguments) override {
    is_running_ = true;
    watch_.most_running = std::max(watch_.most_running, ++watch_.running);
    queue_->launch(arguments);
  }
  void wait() override {
    if (std::exchange(is_running_, false)) --watch_.running;
    try {
      if (watch_.may_wait()) queue_->wait();
    } catch (const Error&) {
      queue_->wait();  // nothing runs after a fault
      throw;
    }
  }

 private:
  Watch& watch_;
  std::unique_ptr<gpu::Queue> queue_ = gpu::make_emulated_queue(Completion::only_when_waited_for);
  bool is_running_ = false;
};

std::unique_ptr<Sketcher> watched_device(WatchedQueue::Watch& watch, Chunk::Limits limits) {
  return gpu::make_device_sketcher(
      "device", [&] { return std::make_unique<WatchedQueue>(watch); }, limits);
}

/// Makes every wait after the first few throw.
WatchedQueue::Watch faulting_after(int waits) {
  return {.may_wait = [waits]() mutable {
    if (waits-- <= 0) throw Error(Error::Code::internal, "it fell off the bus");
    return true;
  }};
}

std::vector<Sketch> every_sketch(Sketcher& sketcher, const LineBatch& lines) {
  std::vector<Sketch> sketches;
  sketcher.sketch(lines, sketches);
  return sketches;
}

bool feeds_rightly(Sketcher& sketcher, std::size_t line_count) {
  constexpr std::size_t group_lines = 1000;
  const LineBatch lines = gpu::sample_lines(line_count);
  SketchFeed feed(sketcher);
  return gpu::fed_in_groups(feed, lines, group_lines) ==
         gpu::distinct_in_groups(every_sketch(*make_simd_sketcher(), lines), group_lines);
}

TEST(Gpu, TheKernelsSourceGivesTheScalarBitsHoweverLateAQueueCompletes) {
  for (const Completion completion : {Completion::at_once, Completion::only_when_waited_for}) {
    const auto device = gpu::make_device_sketcher(
        "emulated", [=] { return gpu::make_emulated_queue(completion); }, small_chunk);
    EXPECT_THAT(gpu::parity_failures(*device, small_chunk.lines), IsEmpty());
  }
}

TEST(Gpu, AQueueThatCompletesLateShowsAMissingWait) {
  const LineBatch lines = gpu::sample_lines(100);
  int waits = 0;
  WatchedQueue::Watch watch{.may_wait = [&] { return waits++ > 0; }};
  const auto device = watched_device(watch, small_chunk);
  const std::vector<Sketch> expected = every_sketch(*make_scalar_sketcher(), lines);
  EXPECT_FALSE(every_sketch(*device, lines) == expected);
  EXPECT_TRUE(every_sketch(*device, lines) == expected);
}

TEST(Gpu, ChunksOverlapAndOnlyDistinctSketchesComeBack) {
  constexpr std::size_t chunks = 5;
  WatchedQueue::Watch watch;
  const auto device = watched_device(watch, small_chunk);
  SketchFeed feed(*device);
  const LineBatch lines =
      gpu::repeated({"fired 3 pots", "glazed 4 pots"}, chunks * small_chunk.lines / 2);
  EXPECT_THAT(gpu::fed_in_groups(feed, lines, SIZE_MAX), ElementsAre(testing::SizeIs(2)));
  EXPECT_EQ(watch.most_running, 2);
  // A count, and two sketches with their groups.
  EXPECT_EQ(watch.downloaded_bytes, chunks * (4 + 2 * (sizeof(Sketch) + 4)));
}

TEST(Gpu, AStreamThatIsDroppedWaitsForItsChunk) {
  WatchedQueue::Watch watch;
  const auto device = watched_device(watch, small_chunk);
  std::unique_ptr<SketchStream> stream = device->open_stream();
  Chunk& chunk = stream->empty_chunk();
  chunk.add("fired 3 pots");
  stream->start(chunk);
  EXPECT_EQ(watch.running, 1);
  stream.reset();
  EXPECT_EQ(watch.running, 0);
}

TEST(Gpu, AFaultIsAnErrorUnlessTheCpuMayStandIn) {
  WatchedQueue::Watch watch = faulting_after(3);
  EXPECT_THROW(feeds_rightly(*watched_device(watch, small_chunk), 2000), Error);
}

TEST(Gpu, ADeviceGivesTheScalarBits) {
  try {
    gpu::device_name();
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  EXPECT_THAT(gpu::parity_failures(*gpu::make_cuda_sketcher(), gpu::device_chunk.lines), IsEmpty());
}

TEST(Offloading, ChoosesByBatchSizeAndLosesNothingToAFault) {
  WatchedQueue::Watch watch = faulting_after(2);
  const auto sketcher =
      make_offloading_sketcher([&] { return watched_device(watch, small_chunk); }, 100);
  const auto name_after = [&](std::size_t line_count) {
    const LineBatch lines = gpu::sample_lines(line_count);
    EXPECT_TRUE(every_sketch(*sketcher, lines) == every_sketch(*make_simd_sketcher(), lines));
    return sketcher->name();
  };
  EXPECT_THAT(name_after(99), StartsWith("simd"));
  EXPECT_THAT(name_after(100), StartsWith("device, and simd"));
  EXPECT_THAT(name_after(small_chunk.lines + 1),
              AllOf(StartsWith("device, then simd"), HasSubstr("fell off the bus")));
}

TEST(Offloading, AFeedLosesNothingToAFaultInAPinnedChunk) {
  // Each stream's first chunk is the CPU's, and takes two waits.
  WatchedQueue::Watch watch = faulting_after(4);
  const auto sketcher =
      make_offloading_sketcher([&] { return watched_device(watch, roomy_chunk); }, 100);
  EXPECT_TRUE(feeds_rightly(*sketcher, 40'000));
  EXPECT_THAT(sketcher->name(),
              AllOf(StartsWith("device, then simd"), HasSubstr("fell off the bus")));
}

}  // namespace
}  // namespace faultline
