#include "cli/github.h"

#include <fmt/format.h>
#include <thread>

#include "cli/answer.h"
#include "cli/endpoint.h"
#include "cli/terminal.h"
#include "faultline/error.h"
#include "model/pattern.h"
#include "service/github_jobs.h"

namespace faultline::cli {
namespace {

constexpr std::uint64_t max_log_bytes = std::uint64_t{4} << 30U;

template <typename Work>
auto with_retries(Work work) {
  constexpr std::chrono::seconds longest_pause(16);
  for (std::chrono::seconds pause(1);; pause *= 2) {
    try {
      return work();
    } catch (const Error& error) {
      if (error.code() != Error::Code::unavailable || pause > longest_pause) throw;
      print_error(concat({error.what(), "; trying again"}));
      std::this_thread::sleep_for(pause);
    }
  }
}

class Importer {
 public:
  explicit Importer(const Options& options)
      : options_(options),
        project_(options.project.empty() ? repository_.name() : options.project) {}

  void import_since(Time since) {
    const auto runs = with_retries([&] { return repository_.runs_between(since, now()); });
    for (std::size_t i = 0; i < runs.size(); ++i) {
      progress_.announce(
          fmt::format("run {} of {}; {} stored", i + 1, runs.size(), counted(stored_, "job")));
      with_retries([&] { import_run(runs[i]); });
    }
  }

  std::string summary() const {
    if (options_.json) {
      return fmt::format(R"({{"stored":{},"known":{},"without_log":{}}})"
                         "\n",
                         stored_, known_, without_log_);
    }
    return fmt::format("Stored {} in {}; {} stored before, {} with no log.\n",
                       counted(stored_, "job"), project_, with_commas(known_),
                       with_commas(without_log_));
  }

 private:
  void import_run(github::WorkflowRun run) {
    for (const github::Job& job : jobs_that_ran(repository_, run.id)) {
      if (handled_.contains(job.id)) continue;
      if (is_stored(run, job)) {
        ++known_;
      } else {
        repository_.find_pull_request(run);
        ++(import_job(run, job) ? stored_ : without_log_);
      }
      handled_.insert(job.id);
    }
  }

  /// This is all that resuming needs.
  bool is_stored(const github::WorkflowRun& run, const github::Job& job) {
    const http::Parameters same_job{
        {"project", project_}, {"commit", run.commit}, {"url", job.url}};
    return !job.url.empty() &&
           !items_at(
                parser_.parse(
                    endpoint_->call({"GET", http::make_target("/api/v1/runs", same_job)}).body),
                "/items")
                .empty();
  }

  bool import_job(const github::WorkflowRun& run, const github::Job& job) {
    std::optional<FetchedJob> fetched;
    try {
      fetched =
          fetch_job(repository_, run, job, std::filesystem::temp_directory_path(), max_log_bytes);
    } catch (const Error& error) {
      if (error.code() != Error::Code::gone && error.code() != Error::Code::not_found) throw;
    }
    if (!fetched || fetched->log.size() == 0) return false;
    fetched->fields.project = project_;
    endpoint_->call({"POST", http::make_target("/api/v1/runs", fetched->fields.parameters()), "",
                     fetched->log.descriptor()});
    return true;
  }

  const Options& options_;
  github::Api api_{options_.github.account, print_error};
  github::Repository repository_{api_, options_.subject};
  std::string project_;
  Progress progress_;
  std::unique_ptr<Endpoint> endpoint_ = Endpoint::open(options_, Store::Access::write, progress_);
  simdjson::dom::parser parser_;
  std::set<std::int64_t> handled_;  // since a run may be tried again
  std::uint64_t stored_ = 0;
  std::uint64_t known_ = 0;
  std::uint64_t without_log_ = 0;
};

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
  github::Api api(account, print_error);
  github::Repository repository(api, (*found)[1]);
  const std::vector<github::Job> jobs = with_retries([&] {
    return number(3) ? std::vector{repository.job(*number(3))}
                     : jobs_to_read(repository, number(2).value(), number(4));
  });

  std::vector<Input> inputs;
  inputs.reserve(jobs.size());
  for (const github::Job& job : jobs) {
    const auto log = with_retries([&] {
      auto file = std::make_shared<File>(File::temporary(std::filesystem::temp_directory_path()));
      repository.download_log(job, *file, max_log_bytes);
      return file;
    });
    inputs.push_back({.path = job.name, .downloaded = log});
  }
  return inputs;
}

void run_github_import(const Options& options) {
  const std::optional<Time> since = parse_time(options.since);
  if (!since) {
    throw Error(Error::Code::invalid,
                "--since must be a date such as 2026-01-31, not '" + options.since + "'");
  }
  std::string summary;
  {
    Importer importer(options);
    importer.import_since(*since);
    summary = importer.summary();
  }  // which wipes its progress
  print(summary);
}

}  // namespace faultline::cli
