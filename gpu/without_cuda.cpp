// Stands in for cuda_queue.cu where there is no nvcc.

#include "faultline/error.h"
#include "gpu/queue.h"

namespace faultline::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Error(Error::Code::invalid, "no CUDA device can be used: this build was made without nvcc");
}

}  // namespace

bool is_built_in() { return false; }
std::string device_name() { refuse(); }
std::string describe_kernel() { refuse(); }
std::unique_ptr<Queue> make_cuda_queue() { refuse(); }

}  // namespace faultline::gpu
