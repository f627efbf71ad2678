#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "github/actions.h"
#include "github/api.h"

namespace faultline::github {

/// Returns `name`. Throws Error unless it has the form OWNER/REPO, which is safe to put in a path.
std::string checked_repository_name(std::string_view name);

/// The calls of GitHub's API that concern one repository. They throw Error as Api does. A
/// Repository must not outlive its Api.
class Repository {
 public:
  enum class Attempts : std::uint8_t { latest, all };

  Repository(Api& api, std::string_view name)
      : api_(api), name_(checked_repository_name(name)), path_("/repos/" + name_) {}

  const std::string& name() const { return name_; }

  WorkflowRun run(std::int64_t id);
  /// Returns the completed workflow runs that were created from `first` to `last`, oldest first.
  std::vector<WorkflowRun> runs_between(Time first, Time last);
  std::vector<WorkflowRun> runs_at(std::string_view commit);
  /// Fills in `run.pr` and `run.base` if the run is for a pull request that GitHub did not name, as
  /// for a fork. They stay empty if no pull request is found.
  void find_pull_request(WorkflowRun& run);

  Job job(std::int64_t id);
  std::vector<Job> jobs_of(std::int64_t run, Attempts attempts);
  void download_log(const Job& job, const File& file, std::uint64_t max_bytes);

  /// Returns the hash of the pull request's latest commit.
  std::string head_of_pull_request(std::int64_t number);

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

 private:
  std::vector<WorkflowRun> runs(const std::string& query);

  Api& api_;
  std::string name_;
  std::string path_;
};

}  // namespace faultline::github
