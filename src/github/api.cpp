#include "github/api.h"

#include <fmt/core.h>

#include "base/pattern.h"
#include "base/time.h"
#include "faultline/error.h"

namespace faultline::github {
namespace {

bool is_redirect(const HttpResponse& answer) {
  return answer.status / 100 == 3 && !answer.header("location").empty();
}

/// Returns when to try again, or nothing if the response is not about a rate limit. `refusals` is
/// how many times in a row the request has already been refused.
std::optional<Time> end_of_rate_limit(const HttpResponse& answer, int refusals) {
  using std::chrono::seconds;
  if (answer.status != 403 && answer.status != 429) return std::nullopt;
  const Time soonest = now() + seconds(1);  // the clock is read in whole seconds
  if (const auto pause = answer.retry_after()) return soonest + *pause;
  const auto reset = to_number<std::uint32_t>(answer.header("x-ratelimit-reset"));
  if (reset && answer.header("x-ratelimit-remaining") == "0") {
    return std::max(soonest, Time(seconds(*reset) + seconds(1)));
  }
  if (answer.status == 403 && !contains(to_lower(answer.body), "rate limit")) return std::nullopt;
  // GitHub gave no time, so wait a minute, and twice as long after each further refusal.
  return soonest + std::chrono::minutes(1 << refusals);
}

[[noreturn]] void throw_refusal(const HttpResponse& answer, std::string_view what) {
  constexpr std::size_t max_quoted_bytes = 200;
  simdjson::dom::parser parser;
  Json body;
  const bool is_json = parser.parse(answer.body).get(body) == simdjson::SUCCESS;
  const std::string_view reason = is_json ? clip(text_at(body, "/message"), max_quoted_bytes) : "";
  Error::Code code = Error::Code::invalid;
  if (answer.status == 401 || answer.status == 403) code = Error::Code::forbidden;
  if (answer.status == 404) code = Error::Code::not_found;
  if (answer.status == 410) code = Error::Code::gone;
  if (answer.is_retryable()) code = Error::Code::unavailable;
  throw Error(code, fmt::format("GitHub answered {} for {}{}{}{}", answer.status, what,
                                reason.empty() ? "" : ": ", reason,
                                code == Error::Code::forbidden
                                    ? "; check FAULTLINE_GITHUB_TOKEN and its permissions"
                                    : ""));
}

}  // namespace

Api::Api(Account account, std::function<void(std::string_view)> on_wait, std::stop_token stop)
    : url_(std::move(account.api_url)),
      token_(std::move(account.token)),
      on_wait_(std::move(on_wait)),
      stop_(std::move(stop)) {
  if (url_.ends_with('/')) url_.pop_back();
}

HttpResponse Api::send_within_limits(HttpRequest request) {
  constexpr int max_refusals = 6;
  request.headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                     "Content-Type: application/json"};
  if (!token_.empty()) request.headers.push_back("Authorization: Bearer " + token_);
  for (int refusals = 0; refusals < max_refusals; ++refusals) {
    HttpResponse answer = client_.send(request);
    const std::optional<Time> end = end_of_rate_limit(answer, refusals);
    if (!end) return answer;
    on_wait_("waiting for GitHub's rate limit, until " + format_time(*end));
    if (!sleep_until(*end, stop_)) break;
  }
  throw Error(Error::Code::unavailable, "GitHub's rate limit has not ended");
}

HttpResponse Api::exchange(HttpRequest request) {
  constexpr int max_redirects = 5;
  const std::string path(before(std::string_view(request.url).substr(url_.size()), "?"));
  HttpResponse answer = send_within_limits(request);
  // As for a repository that was renamed.
  for (int count = 0; count < max_redirects && is_redirect(answer) && answer.status != 302 &&
                      is_own(answer.header("location"));
       ++count) {
    request.url = answer.header("location");
    answer = send_within_limits(request);
  }
  if (!answer.is_success() && !(request.on_body && is_redirect(answer))) {
    throw_refusal(answer, path);
  }
  return answer;
}

Json Api::parse(const HttpResponse& answer) {
  Json json;
  if (parser_.parse(answer.body).get(json) != simdjson::SUCCESS) {
    throw Error(Error::Code::unavailable, "GitHub's answer is not JSON");
  }
  return json;
}

Json Api::send(const std::string& method, const std::string& path, std::string json) {
  return parse(exchange({.method = method, .url = url_ + path, .text = std::move(json)}));
}

void Api::for_each(const std::string& path, std::string_view list,
                   const std::function<void(Json)>& visit) {
  static const Pattern next_page(R"(<([^>]*)>; *rel="next")");
  for (std::string url = concat({url_, path, contains(path, "?") ? "&" : "?", "per_page=100"});;) {
    const HttpResponse answer = exchange({.url = url});
    for (const Json item : items_at(parse(answer), list)) visit(item);
    const auto next = next_page.find(answer.header("link"));
    if (!next) return;
    url = (*next)[1];
    if (!is_own(url)) throw Error(Error::Code::invalid, "the next page is not at " + url_);
  }
}

void Api::download(const std::string& path, const File& file, std::uint64_t max_bytes) {
  std::uint64_t size = 0;
  HttpRequest request{
      .url = url_ + path, .on_body = [&](std::string_view bytes) {
        file.write_at(size, bytes);
        size += bytes.size();
        if (size > max_bytes) {
          throw Error(
              Error::Code::too_large,
              fmt::format("the log is larger than {} bytes, the limit that --max-upload sets",
                          max_bytes));
        }
      }};
  HttpResponse answer = exchange(request);
  if (!is_redirect(answer)) return;
  request.url = answer.header("location");
  answer = client_.send(request);
  // The link lasts a minute, so whatever went wrong may go right with a new one.
  if (answer.status != 200) {
    throw Error(Error::Code::unavailable,
                fmt::format("the link to the log answered {}", answer.status));
  }
}

}  // namespace faultline::github
