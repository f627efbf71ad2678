#include <algorithm>
#include <chrono>
#include <cstring>

#include "gpu/cuda_resources.h"
#include "gpu/cuda_sketcher.h"
#include "gpu/kernel.h"
#include "gpu/pipeline.h"

namespace faultline::gpu {
namespace {

struct DeviceWarp {
  static constexpr unsigned all_lanes = 0xFFFFFFFFU;

  std::uint32_t lane;

  template <typename Work>
  __device__ void each_lane(Work work) const {
    work(lane);
    __syncwarp();
  }
  template <typename Vote>
  __device__ std::uint32_t ballot(Vote vote) const {
    const bool agrees = vote(lane);
    __syncwarp();  // a ballot alone does not order memory
    return __ballot_sync(all_lanes, agrees);
  }
  __device__ std::uint32_t reserve(std::uint32_t* counter, std::uint32_t count) const {
    return __shfl_sync(all_lanes, lane == 0 ? atomicAdd(counter, count) : 0, 0);
  }
  static __device__ std::uint64_t claim(std::uint64_t* slot, std::uint64_t value) {
    return atomicCAS(reinterpret_cast<unsigned long long*>(slot), 0ULL,
                     static_cast<unsigned long long>(value));
  }
  static __device__ std::uint32_t count_bits(std::uint32_t bits) { return __popc(bits); }
};

__global__ void __launch_bounds__(warps_per_block* warp_size)
    sketch_kernel(const KernelArguments chunk) {
  __shared__ Tile tiles[warps_per_block];
  const std::uint32_t warp = threadIdx.x / warp_size;
  sketch_tile(DeviceWarp{threadIdx.x % warp_size}, chunk, blockIdx.x * warps_per_block + warp,
              tiles[warp]);
}

class CudaStream final : public Stream {
 public:
  /// After a fault in the other stream, this one's copies may still be using its buffers.
  ~CudaStream() override { cudaStreamSynchronize(stream_.get()); }

  void start(const Chunk& chunk) override {
    cudaStream_t const stream = stream_.get();
    keep_ = chunk.keep;
    line_count_ = chunk.line_count;
    std::memcpy(text_.host(), chunk.text.data(), chunk.text.size());
    text_.upload(divide_up(static_cast<std::uint32_t>(chunk.text.size()), word_bytes), stream);
    std::copy_n(chunk.offsets, line_count_ + 1, offsets_.host());
    offsets_.upload(line_count_ + 1, stream);

    const bool is_distinct = keep_ == Keep::distinct_shapes;
    if (is_distinct) {
      check(cudaMemsetAsync(shapes_.get(), 0, shape_slots(line_count_) * sizeof shapes_[0], stream),
            "clear the shapes");
      check(cudaMemsetAsync(kept_.device(), 0, sizeof(std::uint32_t), stream), "clear the count");
    }
    const KernelArguments arguments{text_.device(),
                                    offsets_.device(),
                                    line_count_,
                                    sketches_.device(),
                                    is_distinct ? shapes_.get() : nullptr,
                                    kept_.device()};
    sketch_kernel<<<blocks_for(line_count_), warps_per_block * warp_size, 0, stream>>>(arguments);
    check(cudaGetLastError(), "launch the kernel");
    is_distinct ? kept_.download(1, stream) : sketches_.download(line_count_, stream);
  }

  void finish(std::vector<Sketch>& sketches) override {
    wait();
    std::uint32_t count = line_count_;
    if (keep_ == Keep::distinct_shapes) {
      count = *kept_.host();
      sketches_.download(count, stream_.get());
      wait();
    }
    sketches.insert(sketches.end(), sketches_.host(), sketches_.host() + count);
  }

 private:
  void wait() const { check(cudaStreamSynchronize(stream_.get()), "run the kernel"); }

  OwnedStream stream_ = create_stream();
  Mirrored<Word> text_{chunk_lines * max_sketched_bytes / word_bytes};
  Mirrored<std::uint32_t> offsets_{chunk_lines + 1};
  Mirrored<Sketch> sketches_{chunk_lines};
  Mirrored<std::uint32_t> kept_{1};
  DeviceArray<std::uint64_t> shapes_ = allocate_on_device<std::uint64_t>(shape_slots(chunk_lines));
  Keep keep_ = Keep::every_line;
  std::uint32_t line_count_ = 0;
};

}  // namespace

bool is_built_in() { return true; }

void require_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return;
  const bool lacks_driver = status == cudaErrorInsufficientDriver;
  throw Error(
      Error::Code::invalid,
      std::string("no CUDA device can be used: ") +
          (lacks_driver ? "the NVIDIA driver is missing or too old"
                        : cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)));
}

std::unique_ptr<Sketcher> make_cuda_sketcher() {
  require_device();
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0), "describe the device");
  return make_pipeline(std::string("cuda (") + device.name + ")", std::make_unique<CudaStream>(),
                       std::make_unique<CudaStream>());
}

double seconds_to_copy(std::size_t bytes) {
  require_device();
  const OwnedStream stream = create_stream();
  const Mirrored<char> buffer(bytes);
  const auto start = std::chrono::steady_clock::now();
  buffer.upload(bytes, stream.get());
  check(cudaStreamSynchronize(stream.get()), "copy to the device");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace faultline::gpu
