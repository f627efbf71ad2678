#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "quarantine/pytorch.h"
#include "store/history/quarantines.h"

namespace faultline {
namespace {

std::vector<Quarantine> tests_disabled_by(const github::Repository::Issue& issue) try {
  // Any other title could be read as a file of tests.
  if (!issue.is_open || !is_disabling(issue.title)) return {};
  return parse_disabled_tests(issue.title + "\n" + issue.body);
} catch (const Error&) {
  return {};
}

bool has_same_subject(const std::vector<Quarantine>& list, const Quarantine& one) {
  return std::ranges::any_of(list, [&](const Quarantine& other) {
    return other.test == one.test && other.platforms == one.platforms;
  });
}

}  // namespace

std::string follow_issue(Service& service, github::Repository& repository, std::int64_t number,
                         const std::string& url) {
  constexpr std::chrono::years until_it_is_closed(10);
  const std::optional<github::Repository::Issue> issue = repository.issue(number);
  std::vector<Quarantine> wanted = issue ? tests_disabled_by(*issue) : std::vector<Quarantine>();
  if (!wanted.empty() && !repository.can_write(issue->author)) {
    return "its author has no write access";
  }

  const Stamp stamp{issue ? issue->author : "GitHub", now()};
  for (Quarantine& quarantine : wanted) {
    quarantine.project = repository.name();
    quarantine.link = url;
    quarantine.made = stamp;
    quarantine.expires_at = stamp.at + until_it_is_closed;
  }
  service.store().write([&](Connection& database) {
    std::vector<Quarantine> active = list_quarantines(database, repository.name(), stamp.at);
    // One that a person made, and only linked to the issue, is theirs to release.
    std::erase_if(active, [&](const Quarantine& quarantine) {
      return quarantine.link != url || !quarantine.in_any_module;
    });
    for (const Quarantine& quarantine : active) {
      if (!has_same_subject(wanted, quarantine)) release_quarantine(database, quarantine.id, stamp);
    }
    for (const Quarantine& quarantine : wanted) {
      if (!has_same_subject(active, quarantine)) insert_quarantine(database, quarantine);
    }
  });
  return "it disables " + counted(wanted.size(), "test");
}

}  // namespace faultline
