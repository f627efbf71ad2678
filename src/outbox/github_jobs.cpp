#include "outbox/github_jobs.h"

#include <map>

#include "faultline/error.h"
#include "triage/log_source.h"

namespace faultline {
namespace {

bool shows_own_failure(const File& log) {
  bool shows = false;
  const auto look = [&](const std::string& /*entry*/, const std::optional<LogReport>& report) {
    shows = report && std::ranges::any_of(report->failures, [](const Failure& failure) {
              return failure.kind == Kind::timeout ||
                     (!failure.test.empty() && failure.kind == Kind::test && !failure.flaky);
            });
  };
  read_logs(log.descriptor(), {[](const std::string& /*entry*/) { return ParseOptions{}; }, look});
  log.rewind();
  return shows;
}

}  // namespace

std::optional<FetchedJob> fetch_job(github::Repository& repository, const github::WorkflowRun& run,
                                    const github::Job& job, const std::filesystem::path& folder,
                                    std::uint64_t max_bytes) {
  constexpr std::uint64_t bytes_before_checkout_ends = 4'000'000;
  const bool is_cancelled = job.conclusion == "cancelled";
  File log = File::temporary(folder);
  try {
    repository.download_log(job, log, max_bytes);
  } catch (const Error& error) {
    // One that was cancelled in the queue has no log.
    if (!is_cancelled || error.code() != Error::Code::not_found) throw;
  }
  if (is_cancelled && (log.size() == 0 || !shows_own_failure(log))) return std::nullopt;
  RunFields fields =
      fields_of_job(repository.name(), run, job,
                    log.read_at(0, std::min(log.size(), bytes_before_checkout_ends)));
  return FetchedJob{std::move(fields), std::move(log)};
}

std::vector<github::Job> jobs_that_ran(github::Repository& repository, std::int64_t run) {
  std::vector<github::Job> jobs = repository.jobs_of(run, github::Repository::Attempts::all);
  // When only failed jobs are run again, the others are listed in the new attempt too.
  std::map<std::pair<std::string, std::string>, std::int64_t> first_attempts;
  std::erase_if(jobs, [&](const github::Job& job) {
    if (job.conclusion != "success") return !job.has_log();
    const auto first = first_attempts.try_emplace({job.name, job.started_at}, job.attempt).first;
    const bool is_copy = first->second != job.attempt;
    return is_copy;
  });
  return jobs;
}

}  // namespace faultline
