// The functions of Service that make and release quarantines.

#include <set>

#include "faultline/error.h"
#include "model/test_names.h"
#include "service/service.h"
#include "store/history/quarantines.h"
#include "store/runs/tests.h"

namespace faultline {
namespace {

/// An issue's quarantines end when it is closed, so their expiry only has to be far away.
constexpr std::chrono::years issue_quarantine_length(10);

Time checked_expiry(std::optional<Time> requested, const Policy& policy) {
  const Time expiry = requested.value_or(now() + policy.quarantine_length);
  if (expiry <= now()) throw Error(Error::Code::invalid, "'expires' is in the past");
  return expiry;
}

bool has_same_subject(const std::vector<Quarantine>& list, const Quarantine& one) {
  return std::ranges::any_of(list, [&](const Quarantine& other) {
    return other.test == one.test && other.platforms == one.platforms;
  });
}

/// Releases the other active quarantines that cover exactly what `one` does.
void release_duplicates(Connection& database, const Quarantine& one, const Stamp& stamp) {
  for (const Quarantine& other : list_quarantines(database, one.project, stamp.at)) {
    const bool is_same = test_key(other.test) == test_key(one.test) &&
                         other.in_any_module == one.in_any_module &&
                         other.platforms == one.platforms && other.cluster == one.cluster;
    if (is_same && other.id != one.id) release_quarantine(database, other.id, stamp);
  }
}

}  // namespace

Quarantine Service::quarantine(const QuarantineRequest& request) {
  const StoredTest test = resolve_test_or_family(*store_.read(), request.project, request.test);
  Quarantine added{.project = test.project,
                   .test = test.name,
                   .platforms = request.platforms,
                   .cluster = request.cluster,
                   .reason = request.reason,
                   .link = request.link,
                   .made = request.made,
                   .expires_at = checked_expiry(request.expires_at, policy())};
  store_.write([&](Connection& database) {
    added.id = insert_quarantine(database, added);
    release_duplicates(database, load_quarantine(database, added.id), request.made);
  });
  return added;
}

Quarantine Service::release(RowId quarantine, const Stamp& stamp) {
  store_.write([&](Connection& database) {
    release_quarantine(database, quarantine, stamp);
    // A released version may have stored duplicates, and a merge of clusters can make them.
    const Quarantine released = load_quarantine(database, quarantine);
    if (released.expires_at > stamp.at) release_duplicates(database, released, stamp);
  });
  return load_quarantine(*store_.read(), quarantine);
}

std::vector<Quarantine> Service::import_quarantines(const QuarantineImport& list) {
  std::vector<Quarantine> added;
  store_.write([&](Connection& database) {
    added.clear();
    std::set<std::pair<std::string, std::vector<std::string>>> active;
    for (const Quarantine& known : list_quarantines(database, list.project, now())) {
      active.emplace(known.test, known.platforms);
    }
    for (Quarantine listed : list.listed) {
      if (!active.emplace(listed.test, listed.platforms).second) continue;
      if (!is_web_link(listed.link)) listed.link.clear();
      listed.project = list.project;
      listed.made = list.made;
      listed.expires_at = checked_expiry(list.expires_at, policy());
      listed.id = insert_quarantine(database, listed);
      added.push_back(std::move(listed));
    }
  });
  return added;
}

void Service::set_issue_quarantines(const std::string& project, const std::string& link,
                                    std::vector<Quarantine> wanted, const Stamp& stamp) {
  for (Quarantine& one : wanted) {
    one.project = project;
    one.link = link;
    one.made = stamp;
    one.expires_at = stamp.at + issue_quarantine_length;
  }
  store_.write([&](Connection& database) {
    std::vector<Quarantine> active = list_quarantines(database, project, stamp.at);
    // A quarantine that a person made, and only linked to the issue, is theirs to release.
    std::erase_if(active,
                  [&](const Quarantine& one) { return one.link != link || !one.in_any_module; });
    for (const Quarantine& one : active) {
      if (!has_same_subject(wanted, one)) release_quarantine(database, one.id, stamp);
    }
    for (const Quarantine& one : wanted) {
      if (!has_same_subject(active, one)) insert_quarantine(database, one);
    }
  });
}

}  // namespace faultline
