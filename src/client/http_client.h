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

struct Outgoing {
  std::string method = "GET";
  /// http or https.
  std::string url;
  /// Each "Name: value".
  std::vector<std::string> headers;
  /// The body is `text`, or else all of this file, which must be seekable.
  std::string text;
  int file = -1;
  /// Is told of each piece of the file that is sent.
  std::function<void(std::size_t bytes)> on_sent;
  /// If set, receives the body of a 200 answer in place of `Incoming::body`. It may throw.
  std::function<void(std::string_view bytes)> on_body;
  /// It gives up when nothing has moved for this long.
  std::chrono::seconds patience{60};
};

struct Incoming {
  unsigned status = 0;
  /// By name, in lower case.
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;

  /// Empty if absent.
  std::string_view header(std::string_view name) const;
  /// From `Retry-After`, if that gives seconds.
  std::optional<std::chrono::seconds> retry_after() const;
  bool is_success() const { return status / 100 == 2; }
  /// It is a refusal that the same request may not get later.
  bool is_retryable() const { return status == 408 || status == 429 || status >= 500; }
};

/// For any part of a URL.
std::string escape_in_url(std::string_view text);

/// libcurl, keeping connections open between requests. It follows no redirect. For one thread.
class HttpClient {
 public:
  explicit HttpClient(std::stop_token stop = {});

  /// Throws Error, as `unavailable`, if no whole answer came or a stop was requested. The message
  /// holds no URL, since some are secrets.
  Incoming send(const Outgoing& request);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
  std::stop_token stop_;
};

}  // namespace faultline
