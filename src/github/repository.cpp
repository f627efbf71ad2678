#include "github/repository.h"

#include <fmt/core.h>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

#include "base/pattern.h"
#include "faultline/error.h"

namespace faultline::github {
namespace {

std::string comment_json(std::string_view body) {
  return boost::json::serialize(boost::json::object{{"body", body}});
}

/// Absent if GitHub says that there is no such thing.
std::optional<Json> get_if_there(Api& api, const std::string& path) try {
  return api.get(path);
} catch (const Error& error) {
  if (error.code() != Error::Code::not_found && error.code() != Error::Code::gone) throw;
  return std::nullopt;
}

}  // namespace

std::string checked_repository_name(std::string_view name) {
  static const Pattern form(R"(^[\w-]+/[\w.-]*[\w-][\w.-]*$)");
  if (!form.matches(name)) {
    throw Error(Error::Code::invalid, concat({"a repository is OWNER/REPO, not '", name, "'"}));
  }
  return std::string(name);
}

WorkflowRun Repository::run(std::int64_t id) {
  return WorkflowRun::from(api_.get(fmt::format("{}/actions/runs/{}", path_, id)), name_);
}

std::vector<WorkflowRun> Repository::runs(const std::string& query) {
  std::vector<WorkflowRun> found;
  api_.for_each(path_ + "/actions/runs?" + query, "/workflow_runs",
                [&](Json run) { found.push_back(WorkflowRun::from(run, name_)); });
  return found;
}

std::vector<WorkflowRun> Repository::runs_between(Time first, Time last) {
  constexpr std::int64_t most_that_a_search_lists = 1000;
  const std::string query =
      "status=completed&created=" + escape_in_url(format_time(first) + ".." + format_time(last));
  const auto total =
      number_at(api_.get(path_ + "/actions/runs?per_page=1&" + query), "/total_count");
  if (total <= most_that_a_search_lists || first == last) {
    std::vector<WorkflowRun> found = runs(query);
    std::ranges::sort(found, {}, &WorkflowRun::id);
    return found;
  }
  const Time middle = first + (last - first) / 2;
  std::vector<WorkflowRun> found = runs_between(first, middle);
  std::ranges::move(runs_between(middle + std::chrono::seconds(1), last),
                    std::back_inserter(found));
  return found;
}

std::vector<WorkflowRun> Repository::runs_at(std::string_view commit) {
  return runs("head_sha=" + escape_in_url(commit));
}

void Repository::find_pull_request(WorkflowRun& run) {
  if (run.pr || !run.is_for_pull_request()) return;
  bool is_at_commit = false;
  const auto consider = [&](Json pull) {
    const bool matches = text_at(pull, "/head/sha") == run.commit;
    if (is_at_commit || (run.pr && !matches)) return;
    is_at_commit = matches;
    run.pr = number_at(pull, "/number");
    run.base = text_at(pull, "/base/sha");
  };
  // Asking by commit often finds nothing for a fork, and asking by branch nothing once that is
  // gone.
  const std::string owner(run.fork_owner.empty() ? before(name_, "/") : run.fork_owner);
  for (const std::string& path :
       {"/pulls?state=all&head=" + escape_in_url(owner + ":" + run.branch),
        "/commits/" + escape_in_url(run.commit) + "/pulls"}) {
    if (const auto pulls = run.pr ? std::nullopt : get_if_there(api_, path_ + path)) {
      std::ranges::for_each(items_at(*pulls, ""), consider);
    }
  }
}

Job Repository::job(std::int64_t id) {
  return Job::from(api_.get(fmt::format("{}/actions/jobs/{}", path_, id)));
}

std::vector<Job> Repository::jobs_of(std::int64_t run, Attempts attempts) {
  std::vector<Job> jobs;
  api_.for_each(fmt::format("{}/actions/runs/{}/jobs?filter={}", path_, run,
                            attempts == Attempts::all ? "all" : "latest"),
                "/jobs", [&](Json job) { jobs.push_back(Job::from(job)); });
  std::ranges::stable_sort(jobs, {}, &Job::attempt);
  return jobs;
}

void Repository::download_log(const Job& job, const File& file, std::uint64_t max_bytes) {
  api_.download(fmt::format("{}/actions/jobs/{}/logs", path_, job.id), file, max_bytes);
}

std::string Repository::head_of_pull_request(std::int64_t number) {
  return std::string(text_at(api_.get(fmt::format("{}/pulls/{}", path_, number)), "/head/sha"));
}

std::optional<Repository::Comment> Repository::find_comment(std::int64_t pr,
                                                            std::string_view author,
                                                            std::string_view marker) {
  std::optional<Comment> found;
  api_.for_each(fmt::format("{}/issues/{}/comments", path_, pr), "", [&](Json comment) {
    const std::string_view body = text_at(comment, "/body");
    if (found || to_lower(text_at(comment, "/user/login")) != to_lower(author) ||
        !body.starts_with(marker)) {
      return;
    }
    found = {number_at(comment, "/id").value_or(0), std::string(body)};
  });
  return found;
}

void Repository::add_comment(std::int64_t pr, std::string_view body) {
  api_.send("POST", fmt::format("{}/issues/{}/comments", path_, pr), comment_json(body));
}

void Repository::edit_comment(std::int64_t id, std::string_view body) {
  api_.send("PATCH", fmt::format("{}/issues/comments/{}", path_, id), comment_json(body));
}

std::optional<Repository::Issue> Repository::issue(std::int64_t number) {
  const auto json = get_if_there(api_, fmt::format("{}/issues/{}", path_, number));
  if (!json) return std::nullopt;
  return Issue{std::string(text_at(*json, "/user/login")), std::string(text_at(*json, "/title")),
               std::string(text_at(*json, "/body")), text_at(*json, "/state") == "open"};
}

bool Repository::can_write(std::string_view user) {
  const auto json =
      get_if_there(api_, fmt::format("{}/collaborators/{}/permission", path_, escape_in_url(user)));
  return json && is_any_of(text_at(*json, "/permission"), {"admin", "maintain", "write"});
}

}  // namespace faultline::github
