#include "service/ingest/incremental_clusterer.h"

#include "parsers/rules/rule_book.h"

namespace faultline {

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
  return entry->second.place(signatures);
}

}  // namespace faultline
