#include "http/server/query.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <boost/url/pct_string_view.hpp>

#include "client/http_client.h"
#include "faultline/error.h"
#include "model/ci_words.h"
#include "model/git_names.h"

namespace faultline::http {
namespace {

constexpr std::int64_t max_page_size = 10'000;

[[noreturn]] void refuse_value(std::string_view name, std::string_view wanted,
                               std::string_view value) {
  throw Error(Error::Code::invalid, fmt::format("'{}' must be {}, not '{}'", name, wanted, value));
}

/// Brackets and other characters that a strict URL forbids are let through, since test names are
/// full of them.
std::string decode(std::string_view escaped) {
  const auto view = boost::urls::make_pct_string_view(escaped);
  if (!view) {
    throw Error(Error::Code::invalid, "the URL has a '%' that starts no escape; write it as %25");
  }
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  std::string text = view->decode(options);
  if (!simdjson::validate_utf8(text) || text.find('\0') != npos) {
    throw Error(Error::Code::invalid, "the URL is not UTF-8 text");
  }
  return text;
}

std::optional<std::int64_t> pull_request_in(const Query& query) {
  const std::string value = query.text("pr");
  if (means_no_pull_request(value)) return std::nullopt;
  const std::optional<std::int64_t> number = pull_request_number(value);
  return number ? number : query.positive("pr");  // which says what is wrong with it
}

}  // namespace

Query::Query(std::string_view target) : path_(decode(before(target, "?"))) {
  for (std::string_view pair : split(after(target, "?"), "&")) {
    if (pair.empty()) continue;
    std::string name = decode(consume_until(pair, "="));
    parameters_.emplace_back(std::move(name), decode(pair));
  }
}

void Query::confine_to(const std::string& project) {
  std::erase_if(parameters_, [&](const auto& parameter) {
    if (parameter.first != "project") return false;
    if (is_any_of(parameter.second, {"", project})) return true;
    throw Error(Error::Code::forbidden,
                fmt::format("this token is only for the project '{}'", project));
  });
  parameters_.emplace_back("project", project);
}

void Query::allow_only(std::string_view names) const {
  const auto allowed = split(names, " ");
  for (const auto& [name, value] : parameters_) {
    if (std::ranges::find(allowed, name) != allowed.end()) continue;
    throw Error(Error::Code::invalid,
                fmt::format("unknown parameter '{}'; this route takes {}", name,
                            names.empty() ? "none" : replace_all(names, " ", ", ")));
  }
}

std::string Query::text(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameters::value_type::first);
  return found == parameters_.end() ? "" : found->second;
}

std::string Query::required(std::string_view name) const {
  std::string value = text(name);
  if (value.empty()) throw Error(Error::Code::invalid, fmt::format("'{}' is missing", name));
  return value;
}

std::optional<std::int64_t> Query::positive(std::string_view name) const {
  const std::vector<std::int64_t> numbers = positives(name);
  return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

std::vector<std::int64_t> Query::positives(std::string_view name) const {
  std::vector<std::int64_t> numbers;
  for (const auto& [given, value] : parameters_) {
    if (given != name || value.empty()) continue;
    const std::int64_t number = to_number<std::int64_t>(value).value_or(0);
    if (number <= 0) refuse_value(name, "a positive whole number", value);
    numbers.push_back(number);
  }
  return numbers;
}

std::string Query::link(std::string_view name) const {
  std::string value = text(name);
  if (!value.empty() && !is_web_link(value)) refuse_value(name, "an http or https link", value);
  return value;
}

bool Query::flag(std::string_view name) const {
  const std::string value = to_lower(text(name));
  if (!is_any_of(value, {"", "true", "false", "1", "0"})) {
    refuse_value(name, "true or false", value);
  }
  return is_any_of(value, {"true", "1"});
}

std::optional<Time> Query::time(std::string_view name) const {
  const std::string value = text(name);
  const auto time = parse_time(value);
  if (!value.empty() && !time) refuse_value(name, "a time such as 2025-01-31T08:15:00Z", value);
  return time;
}

PageRequest Query::page(std::size_t default_limit, const std::string& prefix) const {
  PageRequest page{.limit = default_limit};
  if (const auto limit = positive(prefix + "limit")) page.limit = std::min(*limit, max_page_size);
  if (const std::string cursor = text(prefix + "cursor"); !cursor.empty()) {
    const auto major = to_number<std::int64_t>(before(cursor, "_"));
    const auto minor = to_number<std::int64_t>(after(cursor, "_"));
    if (!major || !minor) {
      refuse_value(prefix + "cursor", "the '" + prefix + "next' of an earlier answer", cursor);
    }
    page.after = {*major, *minor};
  }
  return page;
}

RunFilter Query::run_filter() const {
  const std::string outcome = to_lower(text("outcome"));
  if (!outcome.empty() && !outcome_named(outcome)) {
    refuse_value("outcome", "passed, failed or unknown", outcome);
  }
  return {.project = text("project"),
          .job = text("job"),
          .commit = clean_commit(text("commit")),
          .branch = clean_branch(text("branch")),
          .platform = text("platform"),
          .outcome = outcome,
          .label = text("label"),
          .pr = pull_request_in(*this),
          .since = time("since"),
          .until = time("until"),
          .url = text("url")};
}

std::string format_cursor(Cursor cursor) {
  return fmt::format("{}_{}", cursor.major, cursor.minor);
}

std::string make_target(std::string_view path, const Parameters& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters) {
    if (!value.empty()) {
      extend(query, "&", name + "=" + escape_in_url(value));
    }
  }
  return concat({path, query.empty() ? "" : "?", query});
}

}  // namespace faultline::http
