#include "cli/inputs/github_links.h"

#include "base/pattern.h"
#include "cli/inputs/github_calls.h"
#include "github/repository.h"

namespace faultline::cli {
namespace {

std::vector<github::Job> jobs_to_read(github::Repository& repository, std::int64_t run,
                                      std::optional<std::int64_t> attempt) {
  using enum github::Repository::Attempts;
  std::vector<github::Job> jobs = repository.jobs_of(run, attempt ? all : latest);
  std::erase_if(jobs, [&](const github::Job& job) {
    return !job.has_log() || job.attempt != attempt.value_or(job.attempt);
  });
  const auto has_failed = [](const github::Job& job) {
    return is_any_of(job.conclusion, {"failure", "timed_out"});
  };
  if (std::ranges::any_of(jobs, has_failed)) std::erase_if(jobs, std::not_fn(has_failed));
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
  github::Api api(account, print_error);
  github::Repository repository(api, (*found)[1]);
  const std::vector<github::Job> jobs = with_retries([&] {
    return job_id ? std::vector{repository.job(*job_id)}
                  : jobs_to_read(repository, run_id, attempt);
  });

  std::vector<Input> inputs;
  inputs.reserve(jobs.size());
  for (const github::Job& job : jobs) {
    const auto log = with_retries([&] {
      auto file = std::make_shared<File>(File::temporary(std::filesystem::temp_directory_path()));
      repository.download_log(job, *file, max_download_bytes);
      return file;
    });
    inputs.push_back({.path = job.name, .downloaded = log});
  }
  return inputs;
}

}  // namespace faultline::cli
