// The kinds of work that GitHub's events lead to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "github/repository.h"
#include "outbox/github_events.h"

namespace faultline {

/// These are values of Delivery::kind: store a job's log, update a pull request's comment, and
/// apply an issue that disables tests. Their subject is `OWNER/REPO#NUMBER`, where the number is
/// the job's, the pull request's or the issue's.
constexpr std::string_view job_delivery = "github-job";
constexpr std::string_view comment_delivery = "github-comment";
constexpr std::string_view issue_delivery = "github-issue";

inline Delivery delivery_about(std::string_view kind, std::string_view repository,
                               std::int64_t number, std::string payload = "") {
  return {.kind = std::string(kind),
          .subject = concat({repository, "#", std::to_string(number)}),
          .payload = std::move(payload)};
}

/// Whether an issue with this title may disable tests.
inline bool is_disabling(std::string_view title) {
  return to_lower(trim(title)).starts_with("disabled");
}

/// Brings faultline's comment on the pull request up to date with its latest commit, and adds the
/// comment if there is none and something failed. Returns a note for the delivery.
std::string update_comment(const GithubWork& work, github::Api& api, github::Repository& repository,
                           std::int64_t pr);

/// Adds and releases quarantines so that they match the tests that the issue now disables. `url` is
/// the issue's address, which those quarantines link to. Returns a note for the delivery.
std::string follow_issue(Service& service, github::Repository& repository, std::int64_t number,
                         const std::string& url);

}  // namespace faultline
