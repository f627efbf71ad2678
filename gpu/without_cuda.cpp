// Stands in for cuda_sketcher.cu where there is no nvcc.

#include "faultline/error.h"
#include "gpu/cuda_sketcher.h"

namespace faultline::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Error(Error::Code::invalid, "no CUDA device can be used: this build was made without nvcc");
}

}  // namespace

bool is_built_in() { return false; }
void require_device() { refuse(); }
std::unique_ptr<Sketcher> make_cuda_sketcher() { refuse(); }
double seconds_to_copy(std::size_t /*bytes*/) { refuse(); }

}  // namespace faultline::gpu
