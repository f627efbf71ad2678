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

bool is_listed_author(std::string_view author, const GithubOptions& options) {
  return std::ranges::any_of(split(options.issue_authors, ","), [&](std::string_view listed) {
    return !author.empty() && to_lower(trim(listed)) == to_lower(author);
  });
}

}  // namespace

std::string follow_issue(const GithubWork& work, github::Repository& repository,
                         std::int64_t number, const std::string& url) {
  const std::optional<github::Repository::Issue> issue = repository.issue(number);
  const std::vector<Quarantine> wanted =
      issue ? tests_disabled_by(*issue) : std::vector<Quarantine>();
  if (!wanted.empty() && !is_listed_author(issue->author, work.options) &&
      !repository.can_write(issue->author)) {
    return "its author has no write access, and is not in --github-issue-authors";
  }

  const Stamp stamp{issue ? issue->author : "GitHub", now()};
  work.service.set_issue_quarantines(repository.name(), url, wanted, stamp);
  return "it disables " + counted(wanted.size(), "test");
}

}  // namespace faultline
