#include "github/repository.h"

#include <fmt/core.h>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <map>
#include <set>

#include "base/crypto.h"
#include "base/pattern.h"
#include "faultline/error.h"

namespace faultline::github {
namespace {

std::string comment_json(std::string_view body) {
  return boost::json::serialize(boost::json::object{{"body", body}});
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
  return runs_.put(
      id, WorkflowRun::from(api_.get(fmt::format("{}/actions/runs/{}", path_, id)), name_));
}

WorkflowRun Repository::run_as_of(std::int64_t id, std::int64_t attempt) {
  const WorkflowRun* const known = runs_.find(id);
  return known != nullptr && known->attempt >= attempt ? *known : run(id);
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
  std::vector<WorkflowRun> found = runs("head_sha=" + escape_in_url(commit));
  for (const WorkflowRun& run : found) runs_.put(run.id, run);
  return found;
}

void Repository::complete(WorkflowRun& run) {
  const Workflow own = workflow(run.workflow_id);
  run.workflow = own.name;
  run.repeats_workflow_name = own.repeats_name;
  if (run.pr || !run.is_for_pull_request()) return;
  const std::string key = concat({run.fork_owner, ":", run.branch, "@", run.commit});
  const PullRequest* const known = pull_requests_.find(key);
  const PullRequest pull = known != nullptr ? *known : find_pull_request(run);
  if (known == nullptr && pull.number) pull_requests_.put(key, pull);
  run.pr = pull.number;
  run.base = pull.base;
}

Repository::Workflow Repository::workflow(std::int64_t id) {
  if (workflows_.find(id) == nullptr) {
    std::map<std::int64_t, std::string> names;
    api_.for_each(path_ + "/actions/workflows", "/workflows", [&](Json listed) {
      names[number_at(listed, "/id").value_or(0)] = text_at(listed, "/name");
    });
    std::set<std::string_view> taken;
    for (const auto& [number, name] : names) {
      workflows_.put(number, {name, !taken.insert(name).second});
    }
  }
  if (const Workflow* const known = workflows_.find(id)) return *known;
  // The list leaves out a workflow whose file has been deleted.
  const auto deleted = api_.get_if_there(fmt::format("{}/actions/workflows/{}", path_, id));
  return workflows_.put(id, {std::string(deleted ? text_at(*deleted, "/name") : "")});
}

Repository::PullRequest Repository::find_pull_request(const WorkflowRun& run) {
  PullRequest found;
  bool is_at_commit = false;
  const auto consider = [&](Json pull) {
    const bool matches = text_at(pull, "/head/sha") == run.commit;
    if (is_at_commit || (found.number && !matches)) return;
    is_at_commit = matches;
    found = {number_at(pull, "/number"), std::string(text_at(pull, "/base/sha"))};
  };
  // Asking by commit often finds nothing for a fork, and asking by branch nothing once that is
  // gone.
  const std::string owner(run.fork_owner.empty() ? before(name_, "/") : run.fork_owner);
  for (const std::string& path :
       {"/pulls?state=all&head=" + escape_in_url(owner + ":" + run.branch),
        "/commits/" + escape_in_url(run.commit) + "/pulls"}) {
    if (const auto pulls = found.number ? std::nullopt : api_.get_if_there(path_ + path)) {
      std::ranges::for_each(items_at(*pulls, ""), consider);
    }
  }
  return found;
}

void Repository::rerun_failed_jobs(std::int64_t run) {
  api_.send("POST", fmt::format("{}/actions/runs/{}/rerun-failed-jobs", path_, run), "{}");
}

Job Repository::job(std::int64_t id) {
  return Job::from(api_.get(fmt::format("{}/actions/jobs/{}", path_, id)));
}

const std::vector<Job>& Repository::jobs_of(const WorkflowRun& run) {
  const JobList* const known = job_lists_.find(run.id);
  if (known != nullptr && known->attempt == run.attempt &&
      (!run.is_completed || known->conclusion == run.conclusion)) {
    return known->jobs;
  }
  std::vector<Job> jobs = list_jobs(run.id);
  std::ranges::stable_sort(jobs, {}, &Job::attempt);
  const auto is_running = [](const Job& job) { return job.conclusion.empty(); };
  const bool is_final = run.is_completed && std::ranges::none_of(jobs, is_running);
  return job_lists_.put(run.id, {run.attempt, is_final ? run.conclusion : "", std::move(jobs)})
      .jobs;
}

std::vector<Job> Repository::list_jobs(std::int64_t run) {
  const auto list = [&](int page_size) {
    std::vector<Job> jobs;
    api_.for_each(
        fmt::format("{}/actions/runs/{}/jobs?filter=all", path_, run), "/jobs",
        [&](Json job) { jobs.push_back(Job::from(job)); }, page_size);
    return jobs;
  };
  // For a large run, GitHub may take too long over a large page every time, and answer 502.
  constexpr int medium_page = 30;
  constexpr int small_page = 10;
  for (const int page_size : {Api::max_page_size, medium_page}) {
    try {
      return list(page_size);
    } catch (const Error& error) {
      if (error.code() != Error::Code::unavailable) throw;
    }
  }
  return list(small_page);
}

std::vector<std::string> Repository::errors_of(const Job& job) try {
  std::vector<std::string> messages;
  api_.for_each(fmt::format("{}/check-runs/{}/annotations", path_, job.check_run_id), "",
                [&](Json annotation) {
                  if (text_at(annotation, "/annotation_level") != "failure") return;
                  messages.emplace_back(text_at(annotation, "/message"));
                });
  return messages;
} catch (const Error& error) {
  if (error.code() == Error::Code::unavailable) throw;
  return {};
}

void Repository::download_log(const Job& job, const File& file, std::uint64_t max_bytes) {
  api_.download(fmt::format("{}/actions/jobs/{}/logs", path_, job.id), file, max_bytes);
}

std::string Repository::head_of_pull_request(std::int64_t number) {
  return std::string(text_at(api_.get(fmt::format("{}/pulls/{}", path_, number)), "/head/sha"));
}

bool Repository::is_open_at(std::int64_t number, std::string_view commit) {
  const Json pull = api_.get(fmt::format("{}/pulls/{}", path_, number));
  return text_at(pull, "/state") == "open" && text_at(pull, "/head/sha") == commit;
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

void Repository::post_check_run(const CheckRun& check, std::string_view login) {
  // A finished check run is replaced and not edited, since an edit cannot take annotations away.
  std::optional<std::int64_t> unfinished;
  api_.for_each(fmt::format("{}/commits/{}/check-runs?check_name={}", path_,
                            escape_in_url(check.commit), CheckRun::name),
                "/check_runs", [&](Json run) {
                  const bool is_own = concat({text_at(run, "/app/slug"), "[bot]"}) == login;
                  if (is_own && text_at(run, "/status") != "completed") {
                    unfinished = number_at(run, "/id");
                  }
                });
  if (unfinished) {
    api_.send("PATCH", fmt::format("{}/check-runs/{}", path_, *unfinished), check.to_json());
  } else {
    api_.send("POST", path_ + "/check-runs", check.to_json());
  }
}

std::optional<Repository::Issue> Repository::issue(std::int64_t number) {
  const auto json = api_.get_if_there(fmt::format("{}/issues/{}", path_, number));
  if (!json) return std::nullopt;
  return Issue{std::string(text_at(*json, "/user/login")), std::string(text_at(*json, "/title")),
               std::string(text_at(*json, "/body")), text_at(*json, "/state") == "open"};
}

bool Repository::can_write(std::string_view user) {
  const auto json =
      api_.get_if_there(fmt::format("{}/collaborators/{}/permission", path_, escape_in_url(user)));
  return json && is_any_of(text_at(*json, "/permission"), {"admin", "maintain", "write"});
}

std::optional<std::string> Repository::read_file(std::string_view path, std::size_t max_bytes) {
  std::optional<Json> file = api_.get_if_there(concat({path_, "/contents/", path}));
  if (!file || text_at(*file, "/type") != "file") return std::nullopt;
  if (std::cmp_greater_equal(number_at(*file, "/size").value_or(0), max_bytes)) {
    throw Error(Error::Code::too_large,
                concat({path, " must be under ", with_commas(max_bytes), " bytes"}));
  }
  // A file of over 1 MB comes without its content.
  if (text_at(*file, "/encoding") != "base64") {
    file = api_.get(concat({path_, "/git/blobs/", escape_in_url(text_at(*file, "/sha"))}));
  }
  return from_base64(text_at(*file, "/content"));
}

std::vector<std::string> Repository::list_files() {
  const Json tree = api_.get(path_ + "/git/trees/HEAD?recursive=1");
  std::vector<std::string> paths;
  if (bool is_cut = false; tree["truncated"].get(is_cut) == simdjson::SUCCESS && is_cut) {
    return paths;
  }
  for (const Json entry : items_at(tree, "/tree")) {
    if (text_at(entry, "/type") == "blob") paths.emplace_back(text_at(entry, "/path"));
  }
  return paths;
}

}  // namespace faultline::github
