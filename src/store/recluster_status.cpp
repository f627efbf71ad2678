#include "store/recluster_status.h"

#include "store/migrations.h"

namespace faultline {

void save_recluster_status(Connection& database, const ReclusterStatus& status) {
  database.execute(
      "REPLACE INTO last_reclustering VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {status.started_at, status.finished_at, status.backend, status.signatures, status.clusters,
       status.messages_signed_again, status.signatures_moved, status.clusters_merged,
       status.clusters_created, status.lines_sketched, status.causes_changed});
}

ReclusterStatus load_recluster_status(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT started_at, finished_at, backend, signatures, clusters, messages_signed_again,
             signatures_moved, clusters_merged, clusters_created, lines_sketched, causes_changed
      FROM last_reclustering)";
  if (!has_table(database, "last_reclustering")) return {};
  Rows row = database.query(sql);
  if (!row.next()) return {};
  return {.state = ReclusterStatus::State::done,
          .started_at = row.time(),
          .finished_at = row.time(),
          .backend = row.text(),
          .signatures = row.hash(),
          .clusters = row.hash(),
          .messages_signed_again = row.hash(),
          .signatures_moved = row.hash(),
          .clusters_merged = row.hash(),
          .clusters_created = row.hash(),
          .lines_sketched = row.hash(),
          .causes_changed = row.hash()};
}

}  // namespace faultline
