#include <fmt/format.h>
#include <set>

#include "cli/api/endpoint.h"
#include "cli/api/requests.h"
#include "cli/inputs/github_calls.h"
#include "outbox/github_jobs.h"

namespace faultline::cli {
namespace {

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

}  // namespace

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
