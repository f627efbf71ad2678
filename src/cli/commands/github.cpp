#include <fmt/core.h>
#include <set>

#include "cli/api/answers.h"
#include "cli/api/endpoint.h"
#include "cli/args/github_app.h"
#include "cli/commands/commands.h"
#include "cli/inputs/github_calls.h"
#include "github/client.h"
#include "model/run_labels.h"
#include "outbox/github_jobs.h"

namespace faultline::cli {
namespace {

struct GithubImportOptions : ApiOptions {
  github::Account account = github_account_in_environment();
  GithubAppOptions app;
  /// OWNER/REPO.
  std::string repository;
  std::string since;
};

Flags github_import_flags(GithubImportOptions& options) {
  return project_flags(options) + github_account_flags(options.account) +
         github_app_flags(options.app) + reading_limit_flags(options.reading) +
         Flags{{"OWNER/REPO", "", "It is also the project, unless one is named",
                &options.repository, Flag::Count::one},
               {"--since", "DATE", "Such as 2026-01-31", &options.since, Flag::Count::one}};
}

/// Stores the logs of a repository's jobs, and counts what it did with each.
class Importer {
 public:
  explicit Importer(const GithubImportOptions& options)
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
                         stored_, already_stored_, without_log_);
    }
    return fmt::format("Stored {} in {}, {} with no log; {} stored before.\n",
                       counted(stored_, "job"), project_, with_commas(without_log_),
                       with_commas(already_stored_));
  }

 private:
  void import_run(github::WorkflowRun run) {
    for (const github::Job& job : jobs_that_ran(repository_.jobs_of(run))) {
      if (handled_.contains(job.id)) continue;
      if (is_stored(run, job)) {
        ++already_stored_;
      } else {
        repository_.complete(run);
        import_job(run, job);
      }
      handled_.insert(job.id);
    }
  }

  /// Skipping stored jobs is how an interrupted import resumes; it keeps no other state.
  bool is_stored(const github::WorkflowRun& run, const github::Job& job) {
    if (job.url.empty()) return false;
    const Parameters same_job{{"project", project_}, {"commit", run.commit}, {"url", job.url}};
    const std::string body = endpoint_->call({"GET", api_target("/runs", same_job)}).body;
    return !api::decode<api::Page<api::RunId>>(body).items.empty();
  }

  void import_job(const github::WorkflowRun& run, const github::Job& job) {
    FetchedJob fetched = fetch_job(repository_, run, job, std::filesystem::temp_directory_path(),
                                   max_download_bytes);
    fetched.fields.project = project_;
    endpoint_->call({.method = "POST",
                     .target = api_target("/runs", fetched.fields.parameters()),
                     .body = fetched.log.descriptor()});
    ++stored_;
    if (fetched.fields.labels.contains(no_log_label)) ++without_log_;
  }

  const GithubImportOptions& options_;
  github::Client client_{options_.account,
                         github::App::load(options_.app.id, options_.app.key_file),
                         options_.repository, print_error};
  github::Repository& repository_ = client_.repository();
  std::string project_;
  Progress progress_;
  std::unique_ptr<Endpoint> endpoint_ = Endpoint::open(options_, Store::Access::write, progress_);
  /// The ids of the jobs that have been counted, so that retrying a run counts none twice.
  std::set<std::int64_t> handled_;
  std::uint64_t stored_ = 0;
  std::uint64_t already_stored_ = 0;
  std::uint64_t without_log_ = 0;  // among stored_
};

void run_github_import(const GithubImportOptions& options) {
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
  }  // destroying the importer erases its progress line
  print(summary);
}

}  // namespace

void add_github_commands(CommandList& commands) {
  commands.add_group({"github", "Work with GitHub Actions", "import octo/shop --since 2026-01-31"});
  commands.add(
      {"github import", "Store the logs of a repository's past runs; run it again to resume",
       "octo/shop --since 2026-01-31"},
      github_import_flags, run_github_import);
}

}  // namespace faultline::cli
