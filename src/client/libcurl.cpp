#include "client/libcurl.h"

#include "base/shared_library.h"

namespace faultline {
namespace {

Libcurl load_libcurl() {
  const SharedLibrary library(FAULTLINE_LIBCURL);
  Libcurl curl{};
  library.bind(curl.easy_cleanup, "curl_easy_cleanup");
  library.bind(curl.easy_escape, "curl_easy_escape");
  library.bind(curl.easy_getinfo, "curl_easy_getinfo");
  library.bind(curl.easy_init, "curl_easy_init");
  library.bind(curl.easy_nextheader, "curl_easy_nextheader");
  library.bind(curl.easy_perform, "curl_easy_perform");
  library.bind(curl.easy_reset, "curl_easy_reset");
  library.bind(curl.easy_setopt, "curl_easy_setopt");
  library.bind(curl.easy_strerror, "curl_easy_strerror");
  library.bind(curl.free, "curl_free");
  library.bind(curl.slist_append, "curl_slist_append");
  library.bind(curl.slist_free_all, "curl_slist_free_all");
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl loaded = load_libcurl();
  return loaded;
}

}  // namespace faultline
