// Runs a pull request's failed jobs again when nothing but outages and known flakes failed them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "outbox/github_session.h"
#include "outbox/github_survey.h"

namespace faultline {

/// Queues a re-run for each of a commit's workflow runs that deserves one, and adds the re-runs
/// that are queued, under way or over to `survey`.
void consider_reruns(GithubSession& session, std::span<const github::WorkflowRun> runs,
                     CommitSurvey& survey);

/// Asks GitHub for the re-run, if the workflow run still deserves it and is at its pull request's
/// latest commit. Returns a note for the delivery.
std::string request_rerun(GithubSession& session, const github::WorkflowRun& run);

}  // namespace faultline
