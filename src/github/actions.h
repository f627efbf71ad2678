// What GitHub says about workflow runs and jobs, and how they are filed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "model/run_fields.h"

namespace faultline::github {

struct Job {
  std::int64_t id = 0;
  std::int64_t run_id = 0;
  std::int64_t attempt = 1;
  std::string workflow;
  std::string name;
  /// Empty until it is completed.
  std::string conclusion;
  std::string url;
  std::string started_at;
  /// Those that chose its runner, separated by spaces.
  std::string labels;
  /// What it was read from.
  std::string json;

  /// Throws Error if it has no id or run.
  static Job from(Json json);

  /// Some jobs are completed without ever being run.
  bool has_log() const {
    return is_any_of(conclusion, {"success", "failure", "cancelled", "timed_out"});
  }
};

struct WorkflowRun {
  std::int64_t id = 0;
  std::string event;
  bool is_completed = false;
  std::string commit;
  std::string commit_time;
  std::string branch;
  /// Empty unless the branch is in a fork.
  std::string fork_owner;
  /// GitHub leaves these two out for a fork.
  std::optional<std::int64_t> pr;
  std::string base;

  static WorkflowRun from(Json json, std::string_view repository);

  bool is_for_pull_request() const { return event.starts_with("pull_request"); }
};

/// The branch to file a run under. Only a run that tests the repository's own branch as it stands
/// gets the bare name, so no other is ever taken for trunk.
std::string branch_to_file(std::string_view event, std::string_view fork_owner,
                           std::string_view branch);

/// As GitHub shows it, since two workflows may each have a `build`.
inline std::string job_in_workflow(std::string_view workflow, std::string_view job) {
  return concat({workflow, workflow.empty() ? "" : " / ", job});
}

/// "linux", "macos", "windows" or nothing, from a runner's labels or its RUNNER_OS.
std::string platform_of_runner(std::string_view labels);

/// `log_start` shows which base a pull request was merged into.
RunFields fields_of_job(std::string_view repository, const WorkflowRun& run, const Job& job,
                        std::string_view log_start);

}  // namespace faultline::github
