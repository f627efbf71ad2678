#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// An HTTP request to send.
struct HttpRequest {
  std::string method = "GET";
  /// The scheme must be http or https.
  std::string url;
  /// Each header is written as "Name: value".
  std::vector<std::string> headers;
  /// The request's body, unless `file` is set.
  std::string text;
  /// The descriptor of a seekable file to send whole as the body, or -1. It is not owned.
  int file = -1;
  /// If set, is called with the size of each piece of `file` as it is sent.
  std::function<void(std::size_t bytes)> on_sent;
  /// If set, receives the body of a 200 response piece by piece, and `Incoming::body` stays empty.
  /// It may throw, which aborts the request.
  std::function<void(std::string_view bytes)> on_body;
  /// The request fails when no data has been sent or received for this long.
  std::chrono::seconds stall_timeout{60};
};

/// The response to an HTTP request.
struct HttpResponse {
  unsigned status = 0;
  /// The headers by name, in lower case.
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;

  /// Returns the value of a header, or an empty view if it is absent. `name` must be in lower case.
  std::string_view header(std::string_view name) const;
  /// Returns the delay that `Retry-After` asks for, or nothing unless it is given in seconds.
  std::optional<std::chrono::seconds> retry_after() const;
  bool is_success() const { return status / 100 == 2; }
  /// Whether the status is an error that may go away if the same request is sent later.
  bool is_retryable() const { return status == 408 || status == 429 || status >= 500; }
};

/// Percent-encodes `text` for use in any part of a URL.
std::string escape_in_url(std::string_view text);

/// An HTTP client on libcurl that keeps connections open between requests. It follows no redirects.
/// Only one thread may use it at a time.
class HttpClient {
 public:
  explicit HttpClient(std::stop_token stop = {});

  /// Returns the response, whatever its status. Throws Error with the code `unavailable` if no
  /// complete response came or a stop was requested. The message never holds the URL, since a
  /// webhook's URL is a secret.
  HttpResponse send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
  std::stop_token stop_;
};

}  // namespace faultline
