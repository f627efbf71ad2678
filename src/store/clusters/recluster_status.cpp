#include "store/clusters/recluster_status.h"

namespace faultline {

void save_recluster_status(Connection& database, const ReclusterStatus& status) {
  database.replace_row("last_reclustering",
                       {{"id", 1},
                        {"started_at", status.started_at},
                        {"finished_at", status.finished_at},
                        {"backend", status.backend},
                        {"signatures", status.signatures},
                        {"clusters", status.clusters},
                        {"messages_signed_again", status.messages_signed_again},
                        {"signatures_moved", status.signatures_moved},
                        {"clusters_merged", status.clusters_merged},
                        {"clusters_created", status.clusters_created},
                        {"lines_sketched", status.lines_sketched},
                        {"causes_changed", status.causes_changed}});
  database.execute("REPLACE INTO last_rereading VALUES (1, ?)", {status.runs_read_again});
  database.execute("DELETE FROM last_moves");
  for (const auto& [from, to, failures] : status.moves) {
    database.execute("INSERT INTO last_moves VALUES (?, ?, ?)", {from, to, failures});
  }
}

ReclusterStatus load_recluster_status(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT started_at, finished_at, backend, signatures, clusters, messages_signed_again,
             signatures_moved, clusters_merged, clusters_created, lines_sketched, causes_changed,
             (SELECT runs_read_again FROM last_rereading)
      FROM last_reclustering)";
  std::vector<ClusterMove> moves;
  for (Rows row = database.query("SELECT from_cluster, to_cluster, failures FROM last_moves");
       row.next();) {
    moves.push_back({row.unsigned_integer(), row.unsigned_integer(), row.unsigned_integer()});
  }
  Rows row = database.query(sql);
  if (!row.next()) return {};
  return {.state = ReclusterStatus::State::done,
          .started_at = row.time(),
          .finished_at = row.time(),
          .backend = row.text(),
          .signatures = row.unsigned_integer(),
          .clusters = row.unsigned_integer(),
          .messages_signed_again = row.unsigned_integer(),
          .signatures_moved = row.unsigned_integer(),
          .clusters_merged = row.unsigned_integer(),
          .clusters_created = row.unsigned_integer(),
          .lines_sketched = row.unsigned_integer(),
          .causes_changed = row.unsigned_integer(),
          .runs_read_again = row.unsigned_integer(),
          .moves = std::move(moves)};
}

}  // namespace faultline
