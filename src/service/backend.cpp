#include "service/backend.h"

#include "faultline/error.h"
#include "model/text.h"

namespace faultline {

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "cuda") return Backend::cuda;
  if (name == "simd") return Backend::simd;
  if (name == "scalar") return Backend::scalar;
  throw Error(Error::Code::invalid,
              concat({"'backend' must be auto, cuda, simd or scalar, not '", name, "'"}));
}

std::unique_ptr<Sketcher> make_sketcher(Backend backend) {
  if (backend == Backend::cuda) {
    throw Error(Error::Code::invalid, "this faultline was built without CUDA");
}
  return backend == Backend::scalar ? make_scalar_sketcher() : make_simd_sketcher();
}

}  // namespace faultline
