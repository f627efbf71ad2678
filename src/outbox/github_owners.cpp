#include "outbox/github_owners.h"

#include "faultline/error.h"
#include "outbox/github_deliveries.h"

namespace faultline {

void queue_owners_fetch(GithubSession& session, const github::WorkflowRun& run) {
  constexpr std::chrono::hours period(1);
  Service& service = session.work.service;
  const std::string branch = github::stored_branch_name(run.event, run.fork_owner, run.branch);
  if (run.is_for_pull_request() || !service.policy().is_trunk({.branch = branch}) ||
      now() < session.next_owners_fetch) {
    return;
  }
  service.deliver_again(delivery_about(owners_delivery, session.repository.name(), "CODEOWNERS"));
  session.next_owners_fetch = now() + period;
}

std::string fetch_owners(GithubSession& session) try {
  Service& service = session.work.service;
  const std::string& project = session.repository.name();
  for (const std::string_view location : code_owners_locations) {
    std::optional<std::string> text = session.repository.read_file(location, CodeOwners::max_bytes);
    if (!text) continue;
    OwnerFiles files{*std::move(text), session.repository.list_files()};
    const std::string listed = files.paths.empty() ? "no list of files, since GitHub cut it short"
                                                   : counted(files.paths.size(), "path");
    service.owners().set(project, std::move(files),
                         {.made = {"GitHub", now()}, .is_fetched = true});
    return concat({"stored ", location, " with ", listed});
  }
  const std::optional<StoredOwners> stored = find_code_owners(*service.read(), project);
  if (stored && stored->origin.is_fetched) service.owners().remove(project);
  return "the repository has no CODEOWNERS";
} catch (const Error& error) {
  // Owners are optional, so a token without this permission is no fault.
  if (error.code() != Error::Code::forbidden) throw;
  return "owners need the permission Contents: read";
}

}  // namespace faultline
