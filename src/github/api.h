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

/// GitHub's REST API. The token goes only to the account's address, and the only other address
/// that is ever called is the one that a download is redirected to. Rate limits are waited out.
///
/// Paths start with a slash. A failure is an Error: `unavailable` if trying again may help,
/// `not_found` for 404, `gone` for 410, `forbidden` for 401 and 403. For one thread.
class Api {
 public:
  /// `on_wait` is told why and how long it is about to wait.
  Api(Account account, std::function<void(std::string_view)> on_wait, std::stop_token stop = {});

  /// What these two return lives until the next call.
  Json get(const std::string& path) { return parse(exchange({.url = url_ + path})); }
  Json send(const std::string& method, const std::string& path, std::string json);

  /// Visits the items of every page. `list` points to them within a page. `visit` may not call
  /// this.
  void for_each(const std::string& path, std::string_view list,
                const std::function<void(Json)>& visit);

  /// Into an empty file. Throws Error if there are more than `max_bytes`.
  void download(const std::string& path, const File& file, std::uint64_t max_bytes);

 private:
  bool is_own(std::string_view url) const { return consume(url, url_) && url.starts_with('/'); }
  Incoming send_within_limits(Outgoing request);
  /// Follows redirects that stay within the API, and returns any other.
  Incoming exchange(Outgoing request);
  Json parse(const Incoming& answer);

  std::string url_;
  std::string token_;
  std::function<void(std::string_view)> on_wait_;
  std::stop_token stop_;
  HttpClient client_{stop_};
  simdjson::dom::parser parser_;
};

}  // namespace faultline::github
