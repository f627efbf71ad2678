// The workflow runs and jobs of GitHub Actions, and how they map to the fields of faultline's runs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "base/time.h"
#include "model/run_fields.h"

namespace faultline::github {

/// One attempt of one job, as GitHub's API and webhooks describe it.
struct Job {
  std::int64_t id = 0;
  /// GitHub's id of the workflow run that the job is part of.
  std::int64_t run_id = 0;
  std::int64_t attempt = 1;
  /// The id of the check run that holds the job's annotations.
  std::int64_t check_run_id = 0;
  /// The workflow's name or, if it has one, its `run-name:`.
  std::string run_name;
  std::string name;
  /// GitHub's word for how the job ended, such as "success". Empty until it has completed.
  std::string conclusion;
  std::string url;
  std::string started_at;
  std::optional<Time> completed_at;
  /// False for a job that was cancelled before a runner took it.
  bool had_runner = false;
  /// The labels that selected the job's runner, separated by spaces.
  std::string labels;
  /// The JSON that the job was read from, minified.
  std::string json;

  /// Throws Error if `json` has no `id` or no `run_id`.
  static Job from(Json json);

  /// Whether the job ran to some end. Others, such as skipped jobs, complete without running.
  bool has_run() const { return has_failed() || is_any_of(conclusion, {"success", "cancelled"}); }
  bool has_failed() const { return is_any_of(conclusion, {"failure", "timed_out"}); }
};

/// A re-run copies the jobs that it does not run into its attempt, under new ids. Returns the job
/// among `jobs`, which must be in the order of their attempts, that `job` is a copy of; or null.
const Job* find_original(const Job& job, std::span<const Job> jobs);

/// Returns when the first of an attempt's failed jobs ended, or nothing if none failed.
std::optional<Time> find_first_failure(std::span<const Job> jobs, std::int64_t attempt);

struct WorkflowRun {
  std::int64_t id = 0;
  std::int64_t workflow_id = 0;
  /// The workflow's `name:`. GitHub leaves it out; Repository::complete looks it up.
  std::string workflow;
  /// Whether an older workflow file has the same `name:`. Repository::complete sets it.
  bool repeats_workflow_name = false;
  /// The latest attempt, which `is_completed` and `conclusion` describe.
  std::int64_t attempt = 1;
  std::string event;
  bool is_completed = false;
  std::string conclusion;
  std::optional<Time> started_at;
  std::string commit;
  std::string commit_time;
  std::string branch;
  /// Empty unless the branch is in a fork.
  std::string fork_owner;
  /// The pull request and its base commit. GitHub leaves both out for a pull request from a fork;
  /// Repository::complete looks them up.
  std::optional<std::int64_t> pr;
  std::string base;

  static WorkflowRun from(Json json, std::string_view repository);

  bool is_for_pull_request() const { return event.starts_with("pull_request"); }
};

/// Returns the branch name to store a run under. Only a run that tests the repository's own branch
/// as it stands gets the bare name. Any other gets the fork's owner or the event as a prefix, so
/// that it is never mistaken for trunk.
std::string stored_branch_name(std::string_view event, std::string_view fork_owner,
                               std::string_view branch);

/// Returns "workflow / job", as GitHub shows it, since two workflows may each have a job `build`.
inline std::string job_in_workflow(std::string_view workflow, std::string_view job) {
  return concat({workflow, workflow.empty() ? "" : " / ", job});
}

/// Returns "linux", "macos", "windows" or an empty string, from a runner's labels or its RUNNER_OS.
std::string platform_of_runner(std::string_view labels);

/// Returns the fields to store the job's log with, other than the labels that say how it ended.
/// `log_start` is the beginning of that log, whose checkout step shows which base commit a pull
/// request was merged into.
RunFields fields_of_job(std::string_view repository, const WorkflowRun& run, const Job& job,
                        std::string_view log_start);

}  // namespace faultline::github
