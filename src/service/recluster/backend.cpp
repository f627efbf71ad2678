#include "service/recluster/backend.h"

#include "base/text.h"
#include "faultline/error.h"
#include "gpu/device_sketcher.h"
#include "sketch/offloading.h"

namespace faultline {

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "cuda") return Backend::cuda;
  if (name == "simd") return Backend::simd;
  if (name == "scalar") return Backend::scalar;
  throw Error(Error::Code::invalid,
              concat({"'backend' must be auto, cuda, simd or scalar, not '", name, "'"}));
}

std::string_view built_in_backends() {
  return gpu::is_built_in() ? "scalar, simd, cuda" : "scalar, simd";
}

std::unique_ptr<Sketcher> make_sketcher(Backend backend) {
  // Below this, one core is done before a launch and its copies would be.
  constexpr std::size_t lines_worth_a_launch = 4096;
  switch (backend) {
    case Backend::automatic:
      return make_offloading_sketcher(gpu::make_cuda_sketcher, lines_worth_a_launch);
    case Backend::cuda:
      return gpu::make_cuda_sketcher();
    case Backend::scalar:
      return make_scalar_sketcher();
    case Backend::simd:
      break;
  }
  return make_simd_sketcher();
}

}  // namespace faultline
