// A report brings GitHub up to date with what faultline knows about one commit: the comment on its
// pull request, its check run, and its re-runs, as far as each is turned on.
#pragma once

#include <string>

#include "outbox/delivery_worker.h"
#include "outbox/github_session.h"

namespace faultline {

/// Queues a report on the run's commit, if the options call for one that covers this run.
/// Returns whether they do.
bool queue_report(GithubSession& session, const github::WorkflowRun& run);

/// Makes the report. While workflows are running, it asks to be repeated, since GitHub may send no
/// event when they end.
DeliveryResult report_on_commit(GithubSession& session, const std::string& commit);

}  // namespace faultline
