// Keeps a project's owners in step with the CODEOWNERS on its repository's default branch.
#pragma once

#include <string>

#include "outbox/github_session.h"

namespace faultline {

/// If the run is on trunk, queues `fetch_owners`, unless that was done within the hour.
void queue_owners_fetch(GithubSession& session, const github::WorkflowRun& run);

/// Stores the repository's CODEOWNERS and list of files. If it has none, one that was fetched
/// earlier is removed, and one that was uploaded is kept. Returns a note for the delivery.
std::string fetch_owners(GithubSession& session);

}  // namespace faultline
