#include "service/ingest/incremental_clusterer.h"

#include <algorithm>
#include <unordered_set>

#include "parsers/rules/rule_book.h"

namespace faultline {
namespace {

/// Whether each of `placed` is stored, or is one of `signatures` that starts a cluster.
bool are_representatives_stored(Connection& database, RowId project,
                                std::span<const Signature> signatures,
                                std::span<const std::uint64_t> placed) {
  std::unordered_set<std::uint64_t> founding;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    if (placed[i] == signatures[i].id) founding.insert(placed[i]);
  }
  return std::ranges::all_of(placed, [&](std::uint64_t representative) {
    return founding.contains(representative) || find_signature(database, project, representative);
  });
}

}  // namespace

IncrementalClusterer::IncrementalClusterer(const Store& store, const Rules& rules)
    : store_(store),
      signing_{signature_digest(rules.book().custom()),
               std::bind_front(&IncrementalClusterer::place, this)} {}

std::vector<std::uint64_t> IncrementalClusterer::place(Connection& database, RowId project,
                                                       std::span<const Signature> signatures) {
  // After a rollback, the cache may hold clusters that the database no longer has.
  if (rollbacks_seen_ != store_.rollbacks()) {
    rollbacks_seen_ = store_.rollbacks();
    clusterings_.clear();
  }
  const auto [entry, is_new] = clusterings_.try_emplace(project, *sketcher_);
  if (is_new) entry->second.restore(load_representatives(database, project));
  std::vector<std::uint64_t> placed = entry->second.place(signatures);
  if (is_new || are_representatives_stored(database, project, signatures, placed)) return placed;
  // A run that is being erased has taken a cached representative with it.
  forget(project);
  return place(database, project, signatures);
}

}  // namespace faultline
