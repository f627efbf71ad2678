#include "model/run_fields.h"

#include <fmt/format.h>

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "model/ci_words.h"
#include "model/git_names.h"
#include "model/run_labels.h"

namespace faultline {
namespace {

constexpr std::size_t max_field_bytes = 2000;
constexpr std::size_t max_labels = 100;

template <typename Value>
Value required(std::optional<Value> parsed, std::string_view name, std::string_view value,
               std::string_view wanted) {
  if (!parsed) {
    throw Error(Error::Code::invalid,
                fmt::format("'{}' must be {}, not '{}'", name, wanted, value));
  }
  return *parsed;
}

std::optional<std::int64_t> positive_number(std::string_view text) {
  const auto number = to_number<std::int64_t>(text);
  return number > 0 ? number : std::nullopt;
}

}  // namespace

void RunFields::set(std::string_view name, std::string_view value) {
  static const std::map<std::string_view, std::string RunFields::*> texts{
      {"project", &RunFields::project}, {"job", &RunFields::job},
      {"commit", &RunFields::commit},   {"branch", &RunFields::branch},
      {"base", &RunFields::base},       {"platform", &RunFields::platform},
      {"url", &RunFields::url},         {"file", &RunFields::file}};
  const auto text = texts.find(name);
  if (text == texts.end() &&
      !is_any_of(name, {"pr", "attempt", "outcome", "started_at", "commit_time", "label"})) {
    throw Error(
        Error::Code::invalid,
        fmt::format(
            "unknown field '{}'; a run takes project, job, commit, branch, pr, base, attempt, "
            "platform, outcome, started_at, commit_time, url, label and file",
            name));
  }
  value = trim_space(value);
  if (value.empty() || (name == "pr" && means_no_pull_request(value))) return;
  if (value.size() > max_field_bytes) {
    throw Error(Error::Code::invalid,
                fmt::format("'{}' is longer than {} bytes", name, max_field_bytes));
  }

  if (name == "branch") {
    branch = clean_branch(value);
  } else if (name == "commit" || name == "base") {
    this->*text->second = clean_commit(value);
  } else if (text != texts.end()) {
    this->*text->second = value;
  } else if (name == "outcome") {
    outcome = required(outcome_of_status(value), name, value, "passed, failed or cancelled");
    if (means_cancelled(value)) labels.emplace(cancelled_label);
  } else if (name == "pr") {
    pr = required(pull_request_number(value), name, value, "a positive whole number");
  } else if (name == "attempt") {
    attempt = required(positive_number(value), name, value, "a positive whole number");
  } else if (name == "label") {
    labels.emplace(value);
    if (labels.size() > max_labels) {
      throw Error(Error::Code::invalid, fmt::format("a run takes at most {} labels", max_labels));
    }
  } else {
    std::optional<Time>& time = name == "started_at" ? started_at : commit_time;
    time = required(parse_time(value), name, value, "a time such as 2025-01-31T08:15:00Z");
  }
}

std::vector<std::pair<std::string, std::string>> RunFields::parameters() const {
  const auto time = [](std::optional<Time> moment) { return moment ? format_time(*moment) : ""; };
  std::vector<std::pair<std::string, std::string>> all{
      {"project", project},
      {"job", job},
      {"commit", commit},
      {"branch", branch},
      {"pr", pr ? std::to_string(*pr) : ""},
      {"base", base},
      {"attempt", std::to_string(attempt)},
      {"platform", platform},
      {"outcome", std::string(outcome == Outcome::unknown ? "" : name_of(outcome))},
      {"started_at", time(started_at)},
      {"commit_time", time(commit_time)},
      {"url", url},
      {"file", file}};
  for (const std::string& label : labels) all.emplace_back("label", label);
  std::erase_if(all, [](const auto& parameter) { return parameter.second.empty(); });
  return all;
}

std::string RunFields::identity() const {
  std::string identity;
  const auto add = [&](std::string_view field) {
    identity += fmt::format("{}:{}", field.size(), field);
  };
  for (const auto* text : {&project, &job, &commit, &branch, &base, &platform, &url}) add(*text);
  for (const auto& time : {started_at, commit_time}) add(time ? format_time(*time) : "");
  add(fmt::format("{} {} {}", pr.value_or(0), attempt, name_of(outcome)));
  for (const std::string& label : labels) add(label);
  return identity;
}

std::string job_key(std::string_view job) {
  // "shard 2", "2/4", "2 of 4", and a matrix's ", 2, 4, runner)".
  static const Pattern shard(
      R"((?i)[ ,_-]*\b(?:shard|split|chunk|partition)[ _=-]?\d+(?:(?:/| of |-of-)\d+)?\b)"
      R"(|[ ,]+\d+(?:/| of )\d+\b|\(\d+(?:/| of )\d+\))");
  static const Pattern matrix(R"(, \d{1,2}, \d{1,2}, [^()]*\))");
  std::string key(job);
  shard.replace(key, "");
  matrix.replace(key, ")");
  return std::string(trim(key).empty() ? job : trim(key));
}

}  // namespace faultline
