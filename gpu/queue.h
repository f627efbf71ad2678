// All that the host asks of a device. CUDA and the emulation differ only below this interface, so
// the order of copies, launches and waits is the same code with and without a GPU. C++17, for nvcc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>

#include "gpu/kernel.h"

namespace faultline::gpu {

/// A CUDA stream or its emulation. Its operations run in order, at any time up to the return of the
/// next `wait`. Until then the memory that they name must stay allocated, and the host must not
/// change what they read or read what they write. Any method may throw Error for a device's fault.
/// For one thread at a time.
class Queue {
 public:
  Queue() = default;
  virtual ~Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// Host memory that the device can copy without the processor's help.
  virtual std::pmr::memory_resource& pinned_memory() = 0;
  /// Memory that only operations may read and write.
  virtual std::pmr::memory_resource& device_memory() = 0;

  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;
  virtual void clear(void* device, std::size_t bytes) = 0;
  /// Runs the kernel on one or more lines.
  virtual void launch(const KernelArguments& arguments) = 0;
  virtual void wait() = 0;
};

/// An uninitialised array in pinned or device memory, which must outlive it.
template <typename Value>
class Buffer {
 public:
  Buffer(std::pmr::memory_resource& memory, std::size_t count)
      : allocator_(&memory), count_(count), values_(allocator_.allocate(count)) {}
  ~Buffer() { allocator_.deallocate(values_, count_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  Value* get() const { return values_; }

 private:
  std::pmr::polymorphic_allocator<Value> allocator_;
  std::size_t count_;
  Value* values_;
};

/// When an emulated queue runs its operations. A device may run them at any time in between.
enum class Completion : std::uint8_t { at_once, only_when_waited_for };

/// A queue that runs the kernel's own source on the CPU, over the grid that a device would.
std::unique_ptr<Queue> make_emulated_queue(Completion completion);

/// Whether this build has CUDA.
bool is_built_in();

// These throw Error, with the reason, if there is no device or the build has no CUDA.

/// The name of the first device, such as "NVIDIA H100 PCIe".
std::string device_name();
/// The kernel's registers and shared memory on that device, and how many warps fit on one SM.
std::string describe_kernel();
std::unique_ptr<Queue> make_cuda_queue();

}  // namespace faultline::gpu
