// libcurl is loaded when it is first used. With the two dozen libraries that it needs, it takes
// longer to load than a small log takes to read, and most commands make no request.
#pragma once

#include <curl/curl.h>

namespace faultline {

/// The functions of libcurl that faultline calls, named without their `curl_`.
struct Libcurl {
  decltype(&curl_easy_cleanup) easy_cleanup;
  decltype(&curl_easy_escape) easy_escape;
  decltype(&curl_easy_getinfo) easy_getinfo;
  decltype(&curl_easy_init) easy_init;
  decltype(&curl_easy_nextheader) easy_nextheader;
  decltype(&curl_easy_perform) easy_perform;
  decltype(&curl_easy_reset) easy_reset;
  decltype(&curl_easy_setopt) easy_setopt;
  decltype(&curl_easy_strerror) easy_strerror;
  decltype(&curl_free) free;
  decltype(&curl_slist_append) slist_append;
  decltype(&curl_slist_free_all) slist_free_all;
};

/// Throws Error if the library cannot be loaded. Any thread may call it.
const Libcurl& libcurl();

}  // namespace faultline
