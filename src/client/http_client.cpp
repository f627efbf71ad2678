#include "client/http_client.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "client/libcurl.h"
#include "faultline/error.h"

namespace faultline {
namespace {

/// One request's side of libcurl's callbacks.
struct Transfer {
  CURL* curl;
  const HttpRequest& request;
  const std::stop_token& stop;
  HttpResponse answer;
  off_t sent = 0;
  std::exception_ptr error;

  unsigned status() const {
    long code = 0;
    libcurl().easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
    return static_cast<unsigned>(code);
  }

  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, Transfer* self) {
    try {
      if (self->request.on_body && self->status() == 200) {
        self->request.on_body({bytes, size});
      } else {
        self->answer.body.append(bytes, size);
      }
      return size;
    } catch (...) {
      self->error = std::current_exception();
      return 0;
    }
  }

  static std::size_t supply(char* bytes, std::size_t /*one*/, std::size_t size, Transfer* self) {
    const ssize_t count = ::pread(self->request.file, bytes, size, self->sent);
    if (count < 0) return CURL_READFUNC_ABORT;
    self->sent += count;
    if (self->request.on_sent) self->request.on_sent(count);
    return count;
  }

  static int should_stop(Transfer* self, curl_off_t /*to_get*/, curl_off_t /*got*/,
                         curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return self->stop.stop_requested() ? 1 : 0;
  }

  void attach_body() {
    struct stat file{};
    if (request.file >= 0 && ::fstat(request.file, &file) == 0) {
      libcurl().easy_setopt(curl, CURLOPT_UPLOAD, 1L);
      libcurl().easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, curl_off_t{file.st_size});
      libcurl().easy_setopt(curl, CURLOPT_READFUNCTION, supply);
      libcurl().easy_setopt(curl, CURLOPT_READDATA, this);
    } else if (request.method != "GET") {
      libcurl().easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE,
                            curl_off_t{std::ssize(request.text)});
      libcurl().easy_setopt(curl, CURLOPT_POSTFIELDS, request.text.c_str());
    }
  }
};

}  // namespace

std::string_view HttpResponse::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::optional<std::chrono::seconds> HttpResponse::retry_after() const {
  const auto seconds = to_number<std::uint32_t>(header("retry-after"));
  return seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

std::string escape_in_url(std::string_view text) {
  if (text.empty()) return "";  // to libcurl, a length of 0 means a C string
  const std::unique_ptr<char, void (*)(void*)> escaped(
      libcurl().easy_escape(nullptr, text.data(), static_cast<int>(text.size())), libcurl().free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

HttpClient::HttpClient(std::stop_token stop)
    : curl_(libcurl().easy_init(), libcurl().easy_cleanup), stop_(std::move(stop)) {
  if (!curl_) throw std::bad_alloc();
}

HttpResponse HttpClient::send(const HttpRequest& request) {
  constexpr long connect_seconds = 15;
  CURL* const curl = curl_.get();
  Transfer transfer{curl, request, stop_};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(nullptr, libcurl().slist_free_all);
  for (const std::string& header : request.headers) {
    headers.reset(libcurl().slist_append(headers.release(), header.c_str()));
  }

  libcurl().easy_reset(curl);
  libcurl().easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  libcurl().easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  libcurl().easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  libcurl().easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  libcurl().easy_setopt(curl, CURLOPT_USERAGENT, "faultline");
  libcurl().easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  libcurl().easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  libcurl().easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  libcurl().easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, long{request.stall_timeout.count()});
  libcurl().easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::receive);
  libcurl().easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  libcurl().easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  libcurl().easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Transfer::should_stop);
  libcurl().easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  // As the curl program does. A bundled libcurl looks where Debian keeps them, not where this
  // system does.
  if (const char* const authorities = ::secure_getenv("CURL_CA_BUNDLE")) {
    libcurl().easy_setopt(curl, CURLOPT_CAINFO, authorities);
  }
  transfer.attach_body();

  const CURLcode code = libcurl().easy_perform(curl);
  if (transfer.error) std::rethrow_exception(transfer.error);
  if (code != CURLE_OK) throw Error(Error::Code::unavailable, libcurl().easy_strerror(code));
  transfer.answer.status = transfer.status();
  for (curl_header* header = nullptr;
       (header = libcurl().easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
    transfer.answer.headers.emplace(to_lower(header->name), header->value);
  }
  return std::move(transfer.answer);
}

}  // namespace faultline
