#include "store/clusters/regrouping.h"

#include <set>
#include <unordered_map>

#include "store/clusters/inheritance.h"
#include "store/runs/hidden_runs.h"
#include "store/runs/messages.h"

namespace faultline {
namespace {

class Regrouper {
 public:
  Regrouper(Connection& database, const Project& project)
      : database_(database), project_(project) {}

  void update_cluster(const Regrouping::ClusterUpdate& update) {
    database_.execute("UPDATE clusters SET representative = ?, merged_into = ? WHERE id = ?",
                      {update.representative, update.merged_into, update.cluster});
    if (update.merged_into) merged_.emplace(update.cluster, *update.merged_into);
    clusters_to_refresh_.insert(update.cluster);
  }

  void move(const Regrouping::Move& move) {
    const RowId cluster = move.cluster ? *move.cluster : new_cluster_for(move.representative);
    clusters_to_refresh_.insert(cluster);
    if (const auto row = find_signature(database_, project_.id, move.signature->id)) {
      clusters_to_refresh_.insert(
          database_.integer("SELECT cluster_id FROM signatures WHERE id = ?", {row}).value());
      database_.execute("UPDATE signatures SET cluster_id = ? WHERE id = ?", {cluster, row});
    } else {
      insert_signature(database_, project_.id, *move.signature, cluster);
    }
  }

  void relink(const Regrouping::Relink& relink, std::uint64_t signing) {
    const auto before =
        database_.integer("SELECT signature_id FROM messages WHERE id = ?", {relink.message});
    const auto after = find_signature(database_, project_.id, relink.signature);
    database_.execute("UPDATE messages SET signature_id = ?, signing = ? WHERE id = ?",
                      {after, signing, relink.message});
    if (before == after) return;
    for (const auto& signature : {before, after}) {
      clusters_to_refresh_.insert(
          database_.integer("SELECT cluster_id FROM signatures WHERE id = ?", {signature}).value());
    }
    signatures_to_check_.insert(before.value());
  }

  void finish() {
    for (const RowId signature : signatures_to_check_) {
      database_.execute(
          R"(
      DELETE FROM signatures
      WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM messages WHERE signature_id = ?1))",
          {signature});
    }
    for (const auto& [representative, cluster] : created_) {
      database_.execute(
          R"(
      UPDATE clusters SET founder_id = (SELECT min(id) FROM messages WHERE signature_id = ?)
      WHERE id = ?)",
          {find_signature(database_, project_.id, representative), cluster});
    }
    for (const auto& [cluster, target] : merged_) {
      database_.execute("UPDATE signatures SET cluster_id = ? WHERE cluster_id = ?",
                        {target, cluster});
      clusters_to_refresh_.insert(target);
    }
    for (const RowId cluster : clusters_to_refresh_) refresh_cluster(database_, cluster);
  }

 private:
  RowId new_cluster_for(std::uint64_t representative) {
    const auto [entry, is_new] = created_.try_emplace(representative);
    if (is_new) {
      // finish() sets the founder, once the messages are linked to their signatures.
      entry->second = insert_cluster(database_, project_, representative, /*founder=*/0);
    }
    return entry->second;
  }

  Connection& database_;
  const Project& project_;
  std::unordered_map<std::uint64_t, RowId> created_;  // new clusters, by representative
  std::unordered_map<RowId, RowId> merged_;           // the cluster that each merges into
  std::set<RowId> signatures_to_check_;               // each lost a message, and may now have none
  std::set<RowId> clusters_to_refresh_;
};

}  // namespace

StoredGrouping load_grouping(Connection& database, RowId project, std::uint64_t signing) {
  StoredGrouping grouping;
  // The unary plus makes SQLite read the table in order, not seek to each row from an index.
  static const std::string sql = concat({"SELECT ", signature_columns, R"(, s.cluster_id
      FROM signatures s
      WHERE +s.project_id = ?
        AND EXISTS (SELECT 1 FROM messages WHERE signature_id = s.id AND signing = ?))"});
  for (Rows row = database.query(sql, {project, signing}); row.next();) {
    grouping.signatures.push_back(read_signature(row));
    grouping.signature_clusters.push_back(row.integer());
  }
  for (Rows row = database.query(
           R"(
      SELECT c.id, c.founder_id, s.hash, c.representative, c.merged_into
      FROM clusters c
      CROSS JOIN messages m ON m.id = c.founder_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      WHERE +c.project_id = ?
      ORDER BY c.id)",
           {project});
       row.next();) {
    grouping.clusters.push_back({row.integer(),
                                 {row.integer(), row.unsigned_integer()},
                                 row.unsigned_integer(),
                                 row.optional_integer()});
  }
  constexpr std::string_view corrections = R"(
      SELECT m.id, s.hash, other.id, t.hash
      FROM decisions d
      CROSS JOIN messages m ON m.id = d.message_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      LEFT JOIN messages other ON other.id = d.other_message_id AND d.action = 'merge'
      LEFT JOIN signatures t ON t.id = other.signature_id
      WHERE d.project_id = ? AND d.action IN ('merge', 'split') AND d.undone_at IS NULL
      ORDER BY d.id)";
  for (Rows row = database.query(corrections, {project}); row.next();) {
    grouping.corrections.push_back({{row.integer(), row.unsigned_integer()}});
    const StoredGrouping::Example other{row.integer(), row.unsigned_integer()};
    if (other.message != 0) grouping.corrections.back().other = other;
  }
  return grouping;
}

bool has_older_signatures(Connection& database) {
  return database.integer("SELECT version FROM signature_version") < signature_version;
}

void mark_signatures_current(Connection& database) {
  database.execute("UPDATE signature_version SET version = ?", {signature_version});
}

void for_each_stale_batch(Connection& database, RowId project, std::uint64_t signing,
                          const std::function<void(const StaleMessages&)>& visit) {
  static const std::string sql = concat({"SELECT m.id, ", message_columns, R"(
      FROM messages m INDEXED BY messages_by_signature
      WHERE m.signature_id > 0 AND m.signing != ? AND m.project_id = ?)"});
  constexpr std::size_t batch_size = 65'536;
  StaleMessages batch;
  for (Rows row = database.query(sql, {signing, project}); row.next();) {
    batch.ids.push_back(row.integer());
    batch.messages.push_back(read_message(row));
    if (batch.ids.size() == batch_size) visit(std::exchange(batch, {}));
  }
  visit(batch);
}

void apply_regrouping(Connection& database, const Project& project, const Regrouping& changes,
                      std::uint64_t signing) {
  override_merged_decisions(database, changes);
  require_no_hidden_runs(database);
  Regrouper regrouper(database, project);
  for (const auto& update : changes.updates) regrouper.update_cluster(update);
  for (const auto& move : changes.moves) regrouper.move(move);
  for (const auto& relink : changes.relinks) regrouper.relink(relink, signing);
  regrouper.finish();
  restore_parted_decisions(database);
}

}  // namespace faultline
