// Fetches the logs of GitHub Actions jobs, for webhooks, imports and links.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "github/repository.h"
#include "model/run_fields.h"

namespace faultline {

/// Whether the text has GitHub's words for a runner that went away during a job.
bool states_lost_runner(std::string_view error);

/// A job's log, with GitHub's reason for stopping the job added if the log does not give it.
struct JobLog {
  File file;
  /// Whether the job's own log cannot be had, so that `file` only says why.
  bool is_missing = false;
  bool has_timed_out = false;
};

/// Downloads a job's log to a temporary file in `folder`. Throws an `unavailable` Error if the log
/// is missing but may yet appear.
JobLog fetch_log(github::Repository& repository, const github::Job& job,
                 const std::filesystem::path& folder, std::uint64_t max_bytes);

struct FetchedJob {
  RunFields fields;
  File log;
};

/// Does `fetch_log`, and returns what to store. A job that was cancelled before anything in it had
/// failed or timed out neither passed nor failed: its outcome is unknown, and its log only says so.
FetchedJob fetch_job(github::Repository& repository, const github::WorkflowRun& run,
                     const github::Job& job, const std::filesystem::path& folder,
                     std::uint64_t max_bytes);

/// Returns those of a workflow run's jobs that ran, and are no copies from an earlier attempt.
std::vector<github::Job> jobs_that_ran(std::span<const github::Job> jobs);

}  // namespace faultline
