#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "github/actions.h"
#include "github/api.h"
#include "github/check_run.h"
#include "github/expiring_map.h"

namespace faultline::github {

/// Returns `name`. Throws Error unless it has the form OWNER/REPO, which is safe to put in a path.
std::string checked_repository_name(std::string_view name);

/// The calls of GitHub's API that concern one repository. They throw Error as Api does. A
/// Repository must not outlive its Api. To spare the rate limit, it remembers what the jobs of a
/// run have in common.
class Repository {
 public:
  Repository(Api& api, std::string_view name)
      : api_(api), name_(checked_repository_name(name)), path_("/repos/" + name_) {}

  const std::string& name() const { return name_; }

  /// Returns the run as it is now.
  WorkflowRun run(std::int64_t id);
  /// Returns the run as it was when last seen, unless that was before `attempt` began.
  WorkflowRun run_as_of(std::int64_t id, std::int64_t attempt);
  /// Returns the completed workflow runs that were created from `first` to `last`, oldest first.
  std::vector<WorkflowRun> runs_between(Time first, Time last);
  std::vector<WorkflowRun> runs_at(std::string_view commit);
  /// Fills in what GitHub leaves out of a run: its workflow's name and, as for a fork, its pull
  /// request and base. They stay empty if they are not found.
  void complete(WorkflowRun& run);
  /// Starts a new attempt at the run's failed and cancelled jobs, and those that need them.
  void rerun_failed_jobs(std::int64_t run);

  Job job(std::int64_t id);
  /// Returns the jobs of all the run's attempts, copies too, in the order of their attempts. Unless
  /// `run` is completed, the state of those in its latest attempt may be out of date. The result is
  /// valid until the next call.
  const std::vector<Job>& jobs_of(const WorkflowRun& run);
  /// Returns the messages of the job's error annotations, where GitHub says why it stopped a job.
  /// Returns none if the token may not read checks.
  std::vector<std::string> errors_of(const Job& job);
  void download_log(const Job& job, const File& file, std::uint64_t max_bytes);

  /// Returns the hash of the pull request's latest commit.
  std::string head_of_pull_request(std::int64_t number);
  /// Whether the pull request is open, and `commit` is its latest.
  bool is_open_at(std::int64_t number, std::string_view commit);

  struct Comment {
    std::int64_t id;
    std::string body;
  };
  /// Returns the pull request's first comment by `author` that starts with `marker`, if any. The
  /// author is checked because anyone can type the marker.
  std::optional<Comment> find_comment(std::int64_t pr, std::string_view author,
                                      std::string_view marker);
  void add_comment(std::int64_t pr, std::string_view body);
  void edit_comment(std::int64_t id, std::string_view body);

  /// Makes `check` the commit's latest check run by the app whose user is `login`.
  void post_check_run(const CheckRun& check, std::string_view login);

  struct Issue {
    std::string author;
    std::string title;
    std::string body;
    bool is_open;
  };
  /// Returns nothing if the issue does not exist or has been deleted.
  std::optional<Issue> issue(std::int64_t number);
  /// Whether the user has write access to the repository.
  bool can_write(std::string_view user);

  /// Returns a file on the default branch, or nothing if there is none. `path` must be safe in a
  /// URL. Throws Error unless the file is smaller than `max_bytes`.
  std::optional<std::string> read_file(std::string_view path, std::size_t max_bytes);
  /// Returns the paths of the files on the default branch, or none if GitHub cuts the list short.
  std::vector<std::string> list_files();

 private:
  /// A run's jobs, as they were listed during or after an attempt.
  struct JobList {
    std::int64_t attempt;
    /// The run's conclusion if the list is final, and otherwise empty.
    std::string conclusion;
    std::vector<Job> jobs;
  };
  struct Workflow {
    std::string name;
    /// Whether an older workflow has the same name.
    bool repeats_name = false;
  };
  struct PullRequest {
    std::optional<std::int64_t> number;
    std::string base;
  };

  std::vector<WorkflowRun> runs(const std::string& query);
  std::vector<Job> list_jobs(std::int64_t run);
  Workflow workflow(std::int64_t id);
  PullRequest find_pull_request(const WorkflowRun& run);

  Api& api_;
  std::string name_;
  std::string path_;
  ExpiringMap<std::int64_t, WorkflowRun> runs_;
  ExpiringMap<std::int64_t, JobList> job_lists_;
  ExpiringMap<std::int64_t, Workflow> workflows_;
  /// By fork, branch and commit.
  ExpiringMap<std::string, PullRequest> pull_requests_;
};

}  // namespace faultline::github
