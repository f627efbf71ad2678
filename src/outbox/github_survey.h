// What GitHub knows about a commit's jobs that their stored logs cannot show.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "outbox/github_session.h"

namespace faultline {

struct CommitSurvey {
  /// Whether more results are to come: a run has not ended, or a log is still to be stored.
  bool is_running = false;
  /// Whether a job that did not pass is not stored, or not yet, so that its failures are unknown.
  bool lacks_failed_job = false;
  /// A sentence, in Markdown, for each reason why the stored runs may not be all that had to pass.
  std::vector<std::string> doubts;
  /// A sentence, in Markdown, for each thing that a reader should know but that does not block.
  std::vector<std::string> notes;
};

/// Compares one commit's workflow runs with the stored runs, or with those of `pr` if it is given.
/// Queues the finished jobs whose events never came. The jobs of a run are listed only once it has
/// ended, since listing them at every event would use the rate limit up.
CommitSurvey survey_commit(GithubSession& session, std::span<const github::WorkflowRun> runs,
                           std::optional<std::int64_t> pr);

/// Whether a later run of the same workflow, as after a label was added, takes this one's place.
bool is_superseded(const github::WorkflowRun& run, std::span<const github::WorkflowRun> runs);

/// Returns "the workflow `CI`", in Markdown.
std::string describe_workflow(const github::WorkflowRun& run);

}  // namespace faultline
