#include "base/shared_library.h"

#include <dlfcn.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

void* require_loaded(void* address) {
  if (address != nullptr) return address;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  throw Error(Error::Code::internal, concat({"cannot load a library: ", ::dlerror()}));
}

}  // namespace

SharedLibrary::SharedLibrary(const char* soname)
    : handle_(require_loaded(::dlopen(soname, RTLD_NOW))) {}

void* SharedLibrary::address_of(const char* name) const {
  return require_loaded(::dlsym(handle_, name));
}

}  // namespace faultline
