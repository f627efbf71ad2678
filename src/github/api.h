#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "client/http_client.h"
#include "github/account.h"

namespace faultline::github {

/// A client for GitHub's REST API. It sends the token only to the account's address, and the only
/// other address that it calls is the one that a download is redirected to. When it meets a rate
/// limit, it waits and tries again.
///
/// Paths start with a slash. A failure is thrown as an Error: `unavailable` if trying again may
/// help, `not_found` for 404, `gone` for 410, `forbidden` for 401 and 403. Only one thread may use
/// it at a time.
class Api {
 public:
  /// Before each wait for a rate limit, `on_wait` is called with a message that says until when.
  Api(Account account, std::function<void(std::string_view)> on_wait, std::stop_token stop = {});

  /// The Json that `get` and `send` return is valid until the next request.
  Json get(const std::string& path) { return parse(exchange({.url = url_ + path})); }
  Json send(const std::string& method, const std::string& path, std::string json);

  /// Calls `visit` for each item on every page of a list. `list` is the JSON Pointer to the array
  /// within a page. `visit` must not use this Api.
  void for_each(const std::string& path, std::string_view list,
                const std::function<void(Json)>& visit);

  /// Writes the response's body to `file`, which must be empty. Throws Error if the body is larger
  /// than `max_bytes`.
  void download(const std::string& path, const File& file, std::uint64_t max_bytes);

 private:
  /// Whether `url` is under the account's API address, and so may be sent the token.
  bool is_own(std::string_view url) const { return consume(url, url_) && url.starts_with('/'); }
  /// Sends the request with the API's headers, and again after waiting out any rate limit.
  HttpResponse send_within_limits(HttpRequest request);
  /// Sends the request and follows redirects within the API, as for a renamed repository. Returns a
  /// successful response, or a download's redirect; throws Error for any other.
  HttpResponse exchange(HttpRequest request);
  Json parse(const HttpResponse& answer);

  std::string url_;
  std::string token_;
  std::function<void(std::string_view)> on_wait_;
  std::stop_token stop_;
  HttpClient client_{stop_};
  simdjson::dom::parser parser_;
};

}  // namespace faultline::github
