// Owners of what the CUDA runtime hands out. Releasing is the only call whose result is ignored.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <string>

#include "faultline/error.h"

namespace faultline::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(Error::Code::internal,
              std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

template <auto release>
struct Releaser {
  template <typename Resource>
  void operator()(Resource* resource) const {
    release(resource);
  }
};

template <typename Value>
using DeviceArray = std::unique_ptr<Value[], Releaser<cudaFree>>;
template <typename Value>
using PinnedArray = std::unique_ptr<Value[], Releaser<cudaFreeHost>>;
using OwnedStream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;

template <typename Value>
DeviceArray<Value> allocate_on_device(std::size_t count) {
  Value* values = nullptr;
  check(cudaMalloc(&values, count * sizeof(Value)), "allocate device memory");
  return DeviceArray<Value>(values);
}

template <typename Value>
PinnedArray<Value> allocate_pinned(std::size_t count) {
  Value* values = nullptr;
  check(cudaMallocHost(&values, count * sizeof(Value)), "allocate pinned memory");
  return PinnedArray<Value>(values);
}

inline OwnedStream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

/// An array in pinned memory and its twin on the device. Copies are asynchronous.
template <typename Value>
class Mirrored {
 public:
  explicit Mirrored(std::size_t count)
      : host_(allocate_pinned<Value>(count)), device_(allocate_on_device<Value>(count)) {}

  Value* host() const { return host_.get(); }
  Value* device() const { return device_.get(); }

  void upload(std::size_t count, cudaStream_t stream) const {
    check(cudaMemcpyAsync(device(), host(), count * sizeof(Value), cudaMemcpyHostToDevice, stream),
          "copy to the device");
  }
  void download(std::size_t count, cudaStream_t stream) const {
    check(cudaMemcpyAsync(host(), device(), count * sizeof(Value), cudaMemcpyDeviceToHost, stream),
          "copy from the device");
  }

 private:
  PinnedArray<Value> host_;
  DeviceArray<Value> device_;
};

}  // namespace faultline::gpu
