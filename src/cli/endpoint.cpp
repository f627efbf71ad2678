#include "cli/endpoint.h"

#include <curl/curl.h>
#include <simdjson.h>
#include <unistd.h>

#include "faultline/error.h"
#include "http/api.h"

namespace faultline::cli {
namespace {

class LocalEndpoint final : public Endpoint {
 public:
  LocalEndpoint(const Options& options, Store::Access access)
      : service_(database_of(options), access, options.load_rules()) {}

 private:
  http::Response exchange(const http::Request& request) override {
    return http::handle(service_, request);
  }

  Service service_;
};

class RemoteEndpoint final : public Endpoint {
 public:
  RemoteEndpoint(std::string_view url, Progress& progress) : progress_(progress) {
    consume_suffix(url, "/");
    url_ = url;
    if (!curl_) throw std::bad_alloc();
  }

 private:
  static constexpr long connect_timeout_seconds = 15;

  http::Response exchange(const http::Request& request) override {
    http::Response response;
    CURL* const curl = curl_.get();
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, (url_ + request.target).c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_timeout_seconds);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
    body_ = request.body;
    curl_easy_setopt(curl, CURLOPT_UPLOAD, body_ < 0 ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, supply);
    curl_easy_setopt(curl, CURLOPT_READDATA, this);
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
      throw Error(Error::Code::internal,
                  concat({"no answer from ", url_, ": ", curl_easy_strerror(code)}));
    }
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<unsigned>(status);
    const char* type = nullptr;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &type);
    response.content_type = type != nullptr ? type : "";
    return response;
  }

  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* body) {
    static_cast<std::string*>(body)->append(bytes, size);
    return size;
  }

  static std::size_t supply(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<RemoteEndpoint*>(context);
    const ssize_t count = ::read(self.body_, bytes, size);
    if (count < 0) return CURL_READFUNC_ABORT;
    self.progress_.add_bytes("sending", count);
    return count;
  }

  std::string url_;
  Progress& progress_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
  int body_ = -1;
};

}  // namespace

std::string database_of(const Options& options) {
  return options.database.empty() ? "faultline.db" : options.database;
}

std::unique_ptr<Endpoint> Endpoint::open(const Options& options, Store::Access access,
                                         Progress& progress) {
  if (options.server.empty()) return std::make_unique<LocalEndpoint>(options, access);
  return std::make_unique<RemoteEndpoint>(options.server, progress);
}

http::Response Endpoint::call(const http::Request& request) {
  http::Response response = exchange(request);
  if (response.status / 100 == 2 && response.content_type.starts_with("text/plain")) {
    return response;
  }
  simdjson::dom::parser parser;
  const auto answer = parser.parse(response.body);
  if (response.status / 100 == 2 && answer.is_object()) return response;
  std::string_view detail;
  if (answer["detail"].get(detail) != simdjson::SUCCESS) {
    throw Error(
        Error::Code::internal,
        "the answer, with status " + std::to_string(response.status) + ", is not faultline's");
  }
  throw Error(response.status == 415 ? Error::Code::not_text : Error::Code::invalid,
              std::string(detail));
}

}  // namespace faultline::cli
