#include "store/clusters/recluster_status.h"

namespace faultline {

void save_recluster_status(Connection& database, const ReclusterStatus& status) {
  database.execute(
      "REPLACE INTO last_reclustering VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {status.started_at, status.finished_at, status.backend, status.signatures, status.clusters,
       status.messages_signed_again, status.signatures_moved, status.clusters_merged,
       status.clusters_created, status.lines_sketched, status.causes_changed});
  database.execute("REPLACE INTO last_rereading VALUES (1, ?)", {status.runs_read_again});
}

ReclusterStatus load_recluster_status(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT started_at, finished_at, backend, signatures, clusters, messages_signed_again,
             signatures_moved, clusters_merged, clusters_created, lines_sketched, causes_changed,
             (SELECT runs_read_again FROM last_rereading)
      FROM last_reclustering)";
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
          .causes_changed = row.hash(),
          .runs_read_again = row.hash()};
}

}  // namespace faultline
