// The only code that needs a device: the warp's intrinsics, and one CUDA call for each operation of
// a Queue. Releasing is the only call whose result is ignored.

#include <cuda_runtime.h>

#include "faultline/error.h"
#include "gpu/kernel.h"
#include "gpu/queue.h"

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

// The bounds cap the registers, and the build fails if ptxas then spills any.
__global__ void __launch_bounds__(threads_per_block, blocks_per_multiprocessor)
    sketch_kernel(const KernelArguments chunk) {
  __shared__ Tile tiles[warps_per_block];
  const std::uint32_t warp = threadIdx.x / warp_size;
  sketch_tile(DeviceWarp{threadIdx.x % warp_size}, chunk, blockIdx.x * warps_per_block + warp,
              tiles[warp]);
}

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(Error::Code::internal,
              std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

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

/// CUDA aligns every allocation to at least 256 bytes, which is more than any type here needs.
class CudaMemory final : public std::pmr::memory_resource {
 public:
  CudaMemory(cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*),
             const char* action)
      : allocate_(allocate), release_(release), action_(action) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    check(allocate_(&memory, bytes), action_);
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    release_(memory);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  cudaError_t (*allocate_)(void**, std::size_t);
  cudaError_t (*release_)(void*);
  const char* action_;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream");
  }
  ~CudaQueue() override { cudaStreamDestroy(stream_); }

  std::pmr::memory_resource& pinned_memory() override { return pinned_; }
  std::pmr::memory_resource& device_memory() override { return device_; }

  void upload(void* device, const void* host, std::size_t bytes) override {
    check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream_),
          "copy to the device");
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream_),
          "copy from the device");
  }
  void clear(void* device, std::size_t bytes) override {
    check(cudaMemsetAsync(device, 0, bytes, stream_), "clear device memory");
  }
  void launch(const KernelArguments& arguments) override {
    sketch_kernel<<<blocks_for(arguments.line_count), threads_per_block, 0, stream_>>>(arguments);
    check(cudaGetLastError(), "launch the kernel");
  }
  void wait() override { check(cudaStreamSynchronize(stream_), "run the kernel"); }

 private:
  CudaMemory pinned_{cudaMallocHost, cudaFreeHost, "allocate pinned memory"};
  CudaMemory device_{cudaMalloc, cudaFree, "allocate device memory"};
  cudaStream_t stream_ = nullptr;
};

}  // namespace

bool is_built_in() { return true; }

std::string device_name() {
  require_device();
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0), "describe the device");
  return device.name;
}

std::string describe_kernel() {
  require_device();
  cudaFuncAttributes kernel{};
  check(cudaFuncGetAttributes(&kernel, sketch_kernel), "describe the kernel");
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sketch_kernel, threads_per_block, 0),
        "work out the kernel's occupancy");
  return std::to_string(kernel.numRegs) + " registers, " + std::to_string(kernel.sharedSizeBytes) +
         " bytes of shared memory, " + std::to_string(blocks * warps_per_block) +
         " warps on each SM";
}

std::unique_ptr<Queue> make_cuda_queue() {
  require_device();
  return std::make_unique<CudaQueue>();
}

}  // namespace faultline::gpu
