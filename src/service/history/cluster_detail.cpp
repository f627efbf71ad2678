#include "service/history/cluster_detail.h"

#include "store/runs/failures.h"

namespace faultline {

ClusterDetail load_cluster_detail(Connection& database, std::uint64_t id,
                                  const PageRequest& request) {
  ClusterDetail detail{.stored = load_cluster(database, id)};
  detail.notes = load_cluster_notes(database)[detail.stored.cluster.id];
  detail.days = load_daily_counts(database, detail.stored.row);
  Page<RunFailure> page = load_cluster_failures(database, detail.stored.row, request);
  detail.examples.next = page.next;
  detail.examples.items.reserve(page.items.size());
  for (RunFailure& example : page.items) {
    detail.examples.items.push_back(
        {load_heading(database, example.run), std::move(example.failure)});
  }
  return detail;
}

}  // namespace faultline
