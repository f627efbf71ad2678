// Fetches from GitHub what commits changed, so that failures get suspects.
#pragma once

#include <string>

#include "outbox/github_session.h"

namespace faultline {

/// Sees to the diffs that a newly stored run lacks. A pull request's is fetched at once, so that
/// the first comment has it; those of trunk take more requests, and get a delivery of their own.
void request_diffs(GithubSession& session, RowId run);

/// Fetches and stores the diffs that the run lacks. Returns a note for the delivery.
std::string fetch_missing_diffs(GithubSession& session, RowId run);

}  // namespace faultline
