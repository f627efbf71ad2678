#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "quarantine/pytorch.h"

namespace faultline {
namespace {

std::vector<Quarantine> tests_disabled_by(const github::Repository::Issue& issue) try {
  // Any other title could be read as a file of tests.
  if (!issue.is_open || !is_disabling(issue.title)) return {};
  return parse_disabled_tests(issue.title + "\n" + issue.body);
} catch (const Error&) {
  return {};
}

}  // namespace

std::string follow_issue(Service& service, github::Repository& repository, std::int64_t number,
                         const std::string& url) {
  const std::optional<github::Repository::Issue> issue = repository.issue(number);
  const std::vector<Quarantine> wanted =
      issue ? tests_disabled_by(*issue) : std::vector<Quarantine>();
  if (!wanted.empty() && !repository.can_write(issue->author)) {
    return "its author has no write access";
  }

  const Stamp stamp{issue ? issue->author : "GitHub", now()};
  service.set_issue_quarantines(repository.name(), url, wanted, stamp);
  return "it disables " + counted(wanted.size(), "test");
}

}  // namespace faultline
