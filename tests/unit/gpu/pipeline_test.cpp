#include "faultline/error.h"
#include "gpu/cuda_sketcher.h"
#include "gpu/parity.h"
#include "sketch/offloading.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using gpu::make_emulated_stream;

TEST(Gpu, TheKernelsSourceGivesTheScalarBitsOnTheCpu) {
  EXPECT_THAT(gpu::parity_failures(
                  *gpu::make_pipeline("emulated", make_emulated_stream(), make_emulated_stream())),
              IsEmpty());
}

TEST(Gpu, ADeviceGivesTheScalarBits) {
  try {
    gpu::require_device();
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  EXPECT_THAT(gpu::parity_failures(*gpu::make_cuda_sketcher()), IsEmpty());
}

struct FaultyStream final : gpu::Stream {
  void start(const gpu::Chunk& /*chunk*/) override {}
  void finish(std::vector<Sketch>& /*sketches*/) override {
    throw Error(Error::Code::internal, "it fell off the bus");
  }
};

/// Does the first chunk of a batch, and faults on the second.
std::unique_ptr<Sketcher> open_faulty_device() {
  return gpu::make_pipeline("device", make_emulated_stream(), std::make_unique<FaultyStream>());
}

void expect_right_sketches(Sketcher& sketcher, std::size_t line_count) {
  const LineBatch lines = gpu::sample_lines(line_count);
  std::vector<Sketch> expected;
  std::vector<Sketch> actual;
  make_simd_sketcher()->sketch(lines, Keep::every_line, expected);
  sketcher.sketch(lines, Keep::every_line, actual);
  EXPECT_TRUE(actual == expected);
}

TEST(Offloading, ChoosesByBatchSizeAndLosesNothingToAFault) {
  const auto sketcher = make_offloading_sketcher(open_faulty_device, 100);
  expect_right_sketches(*sketcher, 99);
  EXPECT_THAT(sketcher->name(), testing::StartsWith("simd"));
  expect_right_sketches(*sketcher, 100);
  EXPECT_THAT(sketcher->name(), testing::StartsWith("device, and simd"));
  expect_right_sketches(*sketcher, gpu::chunk_lines + 1);
  EXPECT_THAT(sketcher->name(),
              AllOf(testing::StartsWith("device, then simd"), HasSubstr("fell off the bus")));
}

}  // namespace
}  // namespace faultline
