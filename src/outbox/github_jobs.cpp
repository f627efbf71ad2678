#include "outbox/github_jobs.h"

#include "base/text.h"
#include "faultline/error.h"
#include "model/run_labels.h"
#include "triage/log_source.h"

namespace faultline {
namespace {

bool states_timeout(std::string_view error) {
  return contains(error, "has exceeded the maximum execution time");
}

/// Returns the line in which GitHub says that it stopped the job or lost its runner, or "".
std::string find_stop_reason(github::Repository& repository, const github::Job& job) {
  if (job.conclusion == "success") return "";
  const std::vector<std::string> errors = repository.errors_of(job);
  for (const auto states : {states_timeout, states_lost_runner}) {
    for (const std::string& error : errors) {
      const std::string_view line = before(error, "\n");
      if (states(line)) return std::string(trim_space(line));
    }
  }
  return "";
}

/// Whether a log that is missing now may only be late, as it can be just after its job has ended.
bool may_log_be_late(const github::Job& job, std::string_view stop_reason) {
  constexpr std::chrono::minutes longest_delay(3);
  return job.had_runner && !states_lost_runner(stop_reason) && job.completed_at &&
         now() < *job.completed_at + longest_delay;
}

/// Downloads the log. Returns why it cannot be had, or "" if it is in `file`.
std::string download_or_explain(github::Repository& repository, const github::Job& job,
                                const File& file, std::uint64_t max_bytes, bool may_be_late) {
  try {
    repository.download_log(job, file, max_bytes);
    if (file.size() > 0) return "";
  } catch (const Error& error) {
    if (error.code() == Error::Code::gone) return "it has expired";
    if (error.code() == Error::Code::too_large) return "it is larger than --max-upload";
    if (error.code() != Error::Code::not_found) throw;
  }
  if (may_be_late) throw Error(Error::Code::unavailable, "GitHub has no log for the job yet");
  return "GitHub has none";
}

/// Adds the reason as an error of the runner's, unless the log has it. It goes before the line that
/// cancels the job, so that it is read as the end of the step and the test that were running.
void add_stop_reason(const File& log, std::string_view reason) {
  constexpr std::uint64_t bytes_of_cleanup = 4'000'000;
  const std::uint64_t start = log.size() - std::min(log.size(), bytes_of_cleanup);
  const std::string tail = log.read_at(start, log.size() - start);
  const std::string error = concat({"##[error]", reason});
  if (contains(tail, error)) return;
  const std::size_t cancellation = tail.rfind("##[error]The operation was canceled.");
  if (cancellation == npos) {
    log.write_at(log.size(), concat({tail.ends_with('\n') ? "" : "\n", error, "\n"}));
    return;
  }
  const std::size_t line_start = tail.rfind('\n', cancellation) + 1;
  // The new line takes the old one's timestamp, which is written again after it.
  log.write_at(start + cancellation,
               concat({error, "\n", std::string_view(tail).substr(line_start)}));
}

File file_with_line(const std::filesystem::path& folder, std::string_view line) {
  File file = File::temporary(folder);
  file.write_at(0, concat({line, "\n"}));
  return file;
}

/// Whether the signals that cancel a job cannot have caused the failure.
bool is_independent_of_cancellation(const Failure& failure) {
  const Message& message = failure.message;
  if (failure.flaky) return false;
  switch (failure.kind) {
    case Kind::timeout:
      return true;
    case Kind::test:
      return !failure.test.empty();
    case Kind::crash:
      return contains_any(to_lower(message.text),
                          {"segfault", "segmentation fault", "sigsegv", "sanitizer"});
    case Kind::build:
    case Kind::lint:
      return failure.confidence == Confidence::high && !message.location.empty() &&
             !contains(message.text, "***");  // as make reports an interrupted command
    default:
      return false;
  }
}

bool shows_own_failure(const File& log) {
  bool shows = false;
  const auto look = [&](const std::string& /*entry*/, const std::optional<LogReport>& report) {
    shows = report && std::ranges::any_of(report->failures, [](const Failure& failure) {
              return states_lost_runner(failure.message.text) ||
                     is_independent_of_cancellation(failure);
            });
  };
  read_logs(log.descriptor(), {[](const std::string& /*entry*/) { return ParseOptions{}; }, look});
  log.rewind();
  return shows;
}

}  // namespace

bool states_lost_runner(std::string_view error) {
  return contains_any(
      error, {"lost communication with the server", "runner has received a shutdown signal"});
}

JobLog fetch_log(github::Repository& repository, const github::Job& job,
                 const std::filesystem::path& folder, std::uint64_t max_bytes) {
  const std::string reason = find_stop_reason(repository, job);
  JobLog log{.file = File::temporary(folder),
             .has_timed_out = job.conclusion == "timed_out" || states_timeout(reason)};
  const std::string obstacle =
      download_or_explain(repository, job, log.file, max_bytes, may_log_be_late(job, reason));
  log.is_missing = !obstacle.empty();
  if (log.is_missing) {
    log.file = file_with_line(folder, concat({"This job's log is not here: ", obstacle, "."}));
  }
  if (!reason.empty()) add_stop_reason(log.file, reason);
  return log;
}

FetchedJob fetch_job(github::Repository& repository, const github::WorkflowRun& run,
                     const github::Job& job, const std::filesystem::path& folder,
                     std::uint64_t max_bytes) {
  constexpr std::uint64_t bytes_before_checkout_ends = 4'000'000;
  JobLog log = fetch_log(repository, job, folder, max_bytes);
  RunFields fields =
      fields_of_job(repository.name(), run, job,
                    log.file.read_at(0, std::min(log.file.size(), bytes_before_checkout_ends)));
  if (log.is_missing) fields.labels.insert(no_log_label);
  if (log.has_timed_out) fields.labels.insert(timed_out_label);
  if (job.conclusion == "cancelled") {
    fields.labels.insert(cancelled_label);
    if (!log.has_timed_out && !shows_own_failure(log.file)) {
      // Its log would be read as a failure, whose cause is the cancellation.
      fields.outcome = Outcome::unknown;
      log.file = file_with_line(folder, "This job was stopped before it had a result.");
    }
  }
  return {std::move(fields), std::move(log.file)};
}

std::vector<github::Job> jobs_that_ran(std::span<const github::Job> jobs) {
  std::vector<github::Job> ran;
  std::ranges::copy_if(jobs, std::back_inserter(ran), [&](const github::Job& job) {
    return job.has_run() && find_original(job, jobs) == nullptr;
  });
  return ran;
}

}  // namespace faultline
