// The kinds of work that GitHub's events lead to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "github/repository.h"
#include "outbox/github_events.h"

namespace faultline {

// These are values of Delivery::kind. A subject is `OWNER/REPO#`, and then what each comment names.

/// Stores the log of the job with this id.
constexpr std::string_view job_delivery = "github-job";
/// Queues a report for the workflow run with this id, which has begun or ended.
constexpr std::string_view workflow_delivery = "github-workflow";
/// Reports on the commit with this hash; see github_report.h.
constexpr std::string_view report_delivery = "github-report";
/// Runs the failed jobs of the workflow run with this id again.
constexpr std::string_view rerun_delivery = "github-rerun";
/// Reports on the pull request with this number. Only the databases of earlier releases have it.
constexpr std::string_view comment_delivery = "github-comment";
/// Stores what changed in the commits that may have broken the stored run with this id.
constexpr std::string_view diffs_delivery = "github-diffs";
/// Applies the issue with this number, which may disable tests.
constexpr std::string_view issue_delivery = "github-issue";
/// Fetches the repository's owners. The subject ends in "CODEOWNERS".
constexpr std::string_view owners_delivery = "github-owners";

inline Delivery delivery_about(std::string_view kind, std::string_view repository,
                               std::string_view key, std::string payload = "") {
  return {.kind = std::string(kind),
          .subject = concat({repository, "#", key}),
          .payload = std::move(payload)};
}

inline Delivery delivery_about(std::string_view kind, std::string_view repository,
                               std::int64_t number, std::string payload = "") {
  return delivery_about(kind, repository, std::to_string(number), std::move(payload));
}

/// Whether an issue with this title may disable tests.
inline bool is_disabling(std::string_view title) {
  return to_lower(trim(title)).starts_with("disabled");
}

/// Adds and releases quarantines so that they match the tests that the issue now disables. `url` is
/// the issue's address, which those quarantines link to. Returns a note for the delivery.
std::string follow_issue(const GithubWork& work, github::Repository& repository,
                         std::int64_t number, const std::string& url);

}  // namespace faultline
