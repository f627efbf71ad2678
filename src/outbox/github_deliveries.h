// The kinds of work that GitHub's events lead to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "github/repository.h"
#include "outbox/github_events.h"

namespace faultline {

/// The subject of each is `OWNER/REPO#NUMBER`.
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

/// Brings the pull request's one comment up to date with its latest commit.
std::string update_comment(const GithubWork& work, github::Api& api, github::Repository& repository,
                           std::int64_t pr);

/// Makes the quarantines that link to `url` those that the issue now asks for.
std::string follow_issue(Service& service, github::Repository& repository, std::int64_t number,
                         const std::string& url);

}  // namespace faultline
