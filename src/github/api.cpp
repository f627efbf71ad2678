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

/// Returns when the hour's limit starts afresh, if less than a tenth of it is left.
std::optional<Time> end_of_shortage(const HttpResponse& answer) {
  const auto limit = to_number<std::uint32_t>(answer.header("x-ratelimit-limit"));
  const auto remaining = to_number<std::uint32_t>(answer.header("x-ratelimit-remaining"));
  const auto reset = to_number<std::uint32_t>(answer.header("x-ratelimit-reset"));
  if (!limit || !remaining || !reset || *remaining >= *limit / 10) return std::nullopt;
  return Time(std::chrono::seconds(*reset));
}

[[noreturn]] void throw_refusal(const HttpResponse& answer, std::string_view what,
                                std::string_view advice) {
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
                                code == Error::Code::forbidden ? concat({"; ", advice}) : ""));
}

}  // namespace

Api::Api(std::string url, Credentials credentials, OnWait on_wait, std::stop_token stop)
    : url_(std::move(url)),
      credentials_(std::move(credentials)),
      on_wait_(std::move(on_wait)),
      stop_(std::move(stop)) {
  if (url_.ends_with('/')) url_.pop_back();
}

HttpResponse Api::send_with_token(HttpRequest& request) {
  const auto send_with = [&](const std::string& token) {
    request.headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                       "Content-Type: application/json"};
    if (!token.empty()) request.headers.push_back("Authorization: Bearer " + token);
    return client_.send(request);
  };
  const std::string token = credentials_.token(/*was_refused=*/false);
  HttpResponse answer = send_with(token);
  if (answer.status != 401) return answer;
  const std::string renewed = credentials_.token(/*was_refused=*/true);
  if (renewed != token) answer = send_with(renewed);
  return answer;
}

HttpResponse Api::send_within_limits(HttpRequest request) {
  constexpr int max_refusals = 6;
  if (!is_urgent_ && now() < reserved_until_) throw RateLimited(reserved_until_);
  for (int refusals = 0; refusals < max_refusals; ++refusals) {
    HttpResponse answer = send_with_token(request);
    const std::optional<Time> end = end_of_rate_limit(answer, refusals);
    reserved_until_ =
        std::max({reserved_until_, end.value_or(Time()), end_of_shortage(answer).value_or(Time())});
    if (!end) return answer;
    if (!is_urgent_) throw RateLimited(reserved_until_);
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
    throw_refusal(answer, path, credentials_.advice);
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

std::optional<Json> Api::get_if_there(const std::string& path) try {
  return get(path);
} catch (const Error& error) {
  if (error.code() != Error::Code::not_found && error.code() != Error::Code::gone) throw;
  return std::nullopt;
}

Json Api::send(const std::string& method, const std::string& path, std::string json) {
  HttpResponse answer = exchange({.method = method, .url = url_ + path, .text = std::move(json)});
  if (answer.body.empty()) answer.body = "null";
  return parse(answer);
}

void Api::for_each(const std::string& path, std::string_view list,
                   const std::function<void(Json)>& visit, int page_size) {
  static const Pattern next_page(R"(<([^>]*)>; *rel="next")");
  std::string url =
      fmt::format("{}{}{}per_page={}", url_, path, contains(path, "?") ? "&" : "?", page_size);
  while (true) {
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
  // The link lasts a minute, so whatever else went wrong may go right with a new one.
  if (answer.status != 200) {
    throw Error(answer.status == 404 ? Error::Code::not_found : Error::Code::unavailable,
                fmt::format("the link to the log answered {}", answer.status));
  }
}

}  // namespace faultline::github
