// Fetches the logs of GitHub Actions jobs, for both webhooks and imports.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/file.h"
#include "github/repository.h"
#include "model/run_fields.h"

namespace faultline {

struct FetchedJob {
  RunFields fields;
  File log;
};

/// Downloads a job's log to a temporary file in `folder`. Returns nothing for a job that was
/// cancelled before anything in it had failed or timed out, since it neither passed nor failed.
std::optional<FetchedJob> fetch_job(github::Repository& repository, const github::WorkflowRun& run,
                                    const github::Job& job, const std::filesystem::path& folder,
                                    std::uint64_t max_bytes);

/// Returns every attempt of the workflow run's jobs that has a log of its own, earliest first.
std::vector<github::Job> jobs_that_ran(github::Repository& repository, std::int64_t run);

}  // namespace faultline
