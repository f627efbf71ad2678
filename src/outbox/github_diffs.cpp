#include "outbox/github_diffs.h"

#include "faultline/error.h"
#include "github/diffs.h"
#include "outbox/github_deliveries.h"
#include "service/history/stored_suspects.h"

namespace faultline {

void request_diffs(GithubSession& session, RowId run) {
  Service& service = session.work.service;
  const auto ranges = find_missing_ranges(*service.read(), run, service.policy());
  if (ranges.empty()) return;
  try {
    if (ranges.front().is_pull_request) {
      fetch_missing_diffs(session, run);
      return;
    }
  } catch (const Error& error) {
    if (error.code() != Error::Code::unavailable) throw;
  }
  service.deliver_again(delivery_about(diffs_delivery, session.repository.name(), run));
}

std::string fetch_missing_diffs(GithubSession& session, RowId run) try {
  Service& service = session.work.service;
  const std::string& repository = session.repository.name();
  const std::vector<CommitRange> ranges =
      find_missing_ranges(*service.read(), run, service.policy());
  std::size_t stored = 0;
  for (const CommitRange& range : ranges) {
    std::vector<CommitDiff> diffs = github::fetch_diffs(session.client.api(), repository, range);
    stored += diffs.size();
    service.store_diffs(repository, range, std::move(diffs), Grant::of_scopes("ingest"));
  }
  return "stored " + counted(stored, "diff");
} catch (const Error& error) {
  // Suspects are optional, so a token that may not read the repository's contents is no fault.
  if (error.code() != Error::Code::forbidden && error.code() != Error::Code::not_found) throw;
  return concat({"no diffs: ", error.what()});
}

}  // namespace faultline
