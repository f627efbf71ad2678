#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "github/client.h"
#include "github/expiring_map.h"
#include "outbox/github_events.h"

namespace faultline {

/// What the deliveries about one repository share. All that it remembers only saves requests, so a
/// restart loses nothing. It belongs to the thread that carries deliveries out.
struct GithubSession {
  GithubSession(const GithubWork& shared, std::string_view name, const github::Api::OnWait& on_wait,
                const std::stop_token& stop)
      : work(shared),
        client(work.options.account, work.options.app, name, on_wait, stop),
        repository(client.repository()) {}

  /// Returns the stored run of the job, if there is one, and it is in `pr` if that is given.
  std::optional<RowId> find_stored(const github::WorkflowRun& run, const github::Job& job,
                                   std::optional<std::int64_t> pr = std::nullopt) const {
    if (job.url.empty()) return std::nullopt;
    const RunFilter same_job{
        .project = repository.name(), .commit = run.commit, .pr = pr, .url = job.url};
    const std::vector<RowId> found = find_runs(*work.service.read(), same_job, 1);
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  const GithubWork& work;
  github::Client client;
  github::Repository& repository;
  /// The digests of what was last posted: comments by pull request, and check runs by commit.
  github::ExpiringMap<std::int64_t, std::string> comments;
  github::ExpiringMap<std::string, std::string> check_runs;
  /// The ids of the workflow runs in which a job has ended since the last report on their commit.
  github::ExpiringMap<std::int64_t, bool> active_runs;
  /// CODEOWNERS is not fetched again before this time.
  Time next_owners_fetch;
};

}  // namespace faultline
