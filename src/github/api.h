#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "base/time.h"
#include "client/http_client.h"

namespace faultline::github {

/// Thrown in place of waiting for a rate limit; see Api::set_urgent.
struct RateLimited : std::runtime_error {
  explicit RateLimited(Time end)
      : std::runtime_error("it waits for GitHub's rate limit"), until(end) {}
  Time until;
};

/// A client for GitHub's REST API. It sends its token only to the API's address, and the only other
/// address that it calls is the one that a download is redirected to. When it meets a rate limit,
/// it waits and tries again.
///
/// Paths start with a slash. A failure is thrown as an Error: `unavailable` if trying again may
/// help, `not_found` for 404, `gone` for 410, `forbidden` for 401 and 403. Only one thread may use
/// it at a time.
class Api {
 public:
  /// Is called before each wait for a rate limit, with a message that says until when.
  using OnWait = std::function<void(std::string_view)>;

  struct Credentials {
    /// Returns the token to send, or an empty string to send none. `was_refused` says that GitHub
    /// has just answered 401 to the last one.
    std::function<std::string(bool was_refused)> token;
    /// What to tell the user when GitHub refuses a request.
    std::string advice;
  };

  static constexpr int max_page_size = 100;

  Api(std::string url, Credentials credentials, OnWait on_wait, std::stop_token stop = {});

  /// Requests are urgent at first. One that is not throws RateLimited where it would have to wait,
  /// and when less than a tenth of the hour's requests is left, which is kept for urgent ones.
  void set_urgent(bool is_urgent) { is_urgent_ = is_urgent; }

  /// The Json that these three return is valid until the next request.
  Json get(const std::string& path) { return parse(exchange({.url = url_ + path})); }
  /// Returns nothing if GitHub says that there is no such thing.
  std::optional<Json> get_if_there(const std::string& path);
  /// Returns null if the response has no body.
  Json send(const std::string& method, const std::string& path, std::string json);

  /// Calls `visit` for each item on every page of a list. `list` is the JSON Pointer to the array
  /// within a page. `visit` must not use this Api.
  void for_each(const std::string& path, std::string_view list,
                const std::function<void(Json)>& visit, int page_size = max_page_size);

  /// Writes the response's body to `file`, which must be empty. Throws Error if the body is larger
  /// than `max_bytes`, and a `not_found` one also if the link that GitHub gives leads nowhere.
  void download(const std::string& path, const File& file, std::uint64_t max_bytes);

 private:
  /// Whether `url` is under the API's address, and so may be sent the token.
  bool is_own(std::string_view url) const { return consume(url, url_) && url.starts_with('/'); }
  /// Sends the request with the API's headers, and once more if a refused token can be replaced.
  HttpResponse send_with_token(HttpRequest& request);
  /// Sends the request, and again after waiting out any rate limit.
  HttpResponse send_within_limits(HttpRequest request);
  /// Sends the request and follows redirects within the API, as for a renamed repository. Returns a
  /// successful response, or a download's redirect; throws Error for any other.
  HttpResponse exchange(HttpRequest request);
  Json parse(const HttpResponse& answer);

  std::string url_;
  Credentials credentials_;
  OnWait on_wait_;
  bool is_urgent_ = true;
  /// Until this time, only urgent requests are sent.
  Time reserved_until_;
  std::stop_token stop_;
  HttpClient client_{stop_};
  simdjson::dom::parser parser_;
};

}  // namespace faultline::github
