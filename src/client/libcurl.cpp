#include "client/libcurl.h"

#include <dlfcn.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

void* require_loaded(void* address) {
  if (address != nullptr) return address;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  throw Error(Error::Code::internal, concat({"cannot load libcurl: ", ::dlerror()}));
}

Libcurl load_libcurl() {
  void* const library = require_loaded(::dlopen(FAULTLINE_LIBCURL, RTLD_NOW));
  const auto bind = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(require_loaded(::dlsym(library, name)));
  };
  Libcurl curl{};
  bind(curl.easy_cleanup, "curl_easy_cleanup");
  bind(curl.easy_escape, "curl_easy_escape");
  bind(curl.easy_getinfo, "curl_easy_getinfo");
  bind(curl.easy_init, "curl_easy_init");
  bind(curl.easy_nextheader, "curl_easy_nextheader");
  bind(curl.easy_perform, "curl_easy_perform");
  bind(curl.easy_reset, "curl_easy_reset");
  bind(curl.easy_setopt, "curl_easy_setopt");
  bind(curl.easy_strerror, "curl_easy_strerror");
  bind(curl.free, "curl_free");
  bind(curl.slist_append, "curl_slist_append");
  bind(curl.slist_free_all, "curl_slist_free_all");
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl loaded = load_libcurl();
  return loaded;
}

}  // namespace faultline
