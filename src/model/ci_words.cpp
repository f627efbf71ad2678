#include "model/ci_words.h"

#include "base/pattern.h"
#include "base/text.h"
#include "model/run_labels.h"

namespace faultline {

std::optional<Outcome> outcome_of_status(std::string_view status) {
  const std::string word = to_lower(status);
  if (is_any_of(word, {"success", "succeeded", "successful", "succeededwithissues"})) {
    return Outcome::passed;
  }
  if (is_any_of(word, {"failure", "error", "errored", "unstable", "timed_out", "timedout",
                       "startup_failure"})) {
    return Outcome::failed;
  }
  if (means_cancelled(word) ||
      is_any_of(word, {"skipped", "neutral", "not_built", "running", "null"})) {
    return Outcome::unknown;
  }
  return outcome_named(word);
}

bool means_cancelled(std::string_view status) {
  return is_any_of(to_lower(status), {"cancelled", "canceled", "aborted"});
}

void doubt_pass_if_cancelled(const RunFields& fields, Outcome given, LogReport& report) {
  if (given == Outcome::unknown && report.outcome == Outcome::passed &&
      fields.labels.contains(cancelled_label)) {
    report.outcome = Outcome::unknown;
  }
}

bool means_no_pull_request(std::string_view value) {
  return is_any_of(to_lower(value), {"false", "null", "none"});
}

std::optional<std::int64_t> pull_request_number(std::string_view value) {
  static const Pattern link(R"(^https?://\S+/(?:pull|pull-requests|merge_requests)/(\d+)/?$)");
  if (const auto found = is_web_link(value) ? link.find(value) : std::nullopt) value = (*found)[1];
  consume(value, "#");
  const auto number = to_number<std::int64_t>(value);
  return number > 0 ? number : std::nullopt;
}

}  // namespace faultline
