#include "cli/inputs/github_links.h"

#include "base/pattern.h"
#include "cli/inputs/github_calls.h"
#include "github/client.h"
#include "outbox/github_jobs.h"

namespace faultline::cli {
namespace {

std::vector<github::Job> jobs_to_read(github::Repository& repository, std::int64_t id,
                                      std::optional<std::int64_t> attempt) {
  const github::WorkflowRun run = repository.run(id);
  const std::vector<github::Job>& listed = repository.jobs_of(run);
  std::vector<github::Job> jobs;
  for (const github::Job& job : listed) {
    if (!job.has_run() || job.attempt != attempt.value_or(run.attempt)) continue;
    const github::Job* const original = find_original(job, listed);
    jobs.push_back(original != nullptr ? *original : job);
  }
  const auto has_passed = [](const github::Job& job) { return job.conclusion == "success"; };
  // A job that ran out of time counts as cancelled, like those that a failure stopped.
  if (std::ranges::any_of(jobs, &github::Job::has_failed)) {
    std::erase_if(jobs, std::not_fn(&github::Job::has_failed));
  } else if (!std::ranges::all_of(jobs, has_passed)) {
    std::erase_if(jobs, has_passed);
  }
  if (jobs.empty()) throw Error(Error::Code::not_found, "no job of that run has finished");
  return jobs;
}

}  // namespace

std::vector<Input> inputs_at_github(const std::string& link, const github::Account& account) {
  static const Pattern form(
      R"(^https?://[^/]+/([^/]+/[^/]+)/actions/runs/(\d{1,18})(?:/jobs?/(\d{1,18})|/attempts/(\d{1,9}))?/?(?:[?#].*)?$)");
  const auto found = form.find(link);
  if (!found) {
    throw Error(Error::Code::invalid, link + " is not the link to a run or job of GitHub Actions");
  }
  const auto number = [&](std::size_t group) { return to_number<std::int64_t>(found->at(group)); };
  const std::int64_t run_id = number(2).value();
  const std::optional<std::int64_t> job_id = number(3);
  const std::optional<std::int64_t> attempt = number(4);
  github::Client client(account, std::nullopt, (*found)[1], print_error);
  github::Repository& repository = client.repository();
  const std::vector<github::Job> jobs = with_retries([&] {
    return job_id ? std::vector{repository.job(*job_id)}
                  : jobs_to_read(repository, run_id, attempt);
  });

  std::vector<Input> inputs;
  inputs.reserve(jobs.size());
  for (const github::Job& job : jobs) {
    const auto log = with_retries([&] {
      return std::make_shared<File>(
          fetch_log(repository, job, std::filesystem::temp_directory_path(), max_download_bytes)
              .file);
    });
    inputs.push_back({.path = job.name, .downloaded = log});
  }
  return inputs;
}

}  // namespace faultline::cli
