#include "store/clusters/inheritance.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {
namespace {

/// One of the clusters that are about to become one.
struct MergedPart {
  RowId cluster = 0;
  /// Its decisions that count, other than merges and splits, by action.
  std::map<std::string, std::vector<RowId>> decisions;
  /// When it was resolved. Absent if it never was, or has failed since.
  std::optional<Time> resolved_at;
  /// Whether a person has merged another cluster into it.
  bool is_target = false;
  std::int64_t failures = 0;

  /// Of two parts, the one with the greater value keeps its decisions.
  auto precedence() const { return std::tuple(!resolved_at, is_target, failures, -cluster); }
};

MergedPart load_merged_part(Connection& database, RowId cluster) {
  constexpr std::string_view decisions_sql = R"(
      SELECT d.id, d.action, d.at
      FROM decisions d
      CROSS JOIN messages m ON m.id = d.message_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      WHERE s.cluster_id = ? AND d.undone_at IS NULL AND d.action NOT IN ('merge', 'split')
        AND d.id NOT IN (SELECT decision_id FROM overridden_decisions)
      ORDER BY d.id)";
  MergedPart part{.cluster = cluster};
  for (Rows row = database.query(decisions_sql, {cluster}); row.next();) {
    const RowId id = row.integer();
    const std::string action = row.text();
    part.decisions[action].push_back(id);
    if (action == "resolve") part.resolved_at = row.time();
  }
  if (part.resolved_at && last_sighting(database, cluster) > part.resolved_at) {
    part.resolved_at.reset();
  }
  constexpr std::string_view target_sql = R"(
      SELECT 1
      FROM decisions d
      CROSS JOIN messages m ON m.id = d.message_id
      CROSS JOIN signatures source ON source.id = m.signature_id
      CROSS JOIN messages other ON other.id = d.other_message_id
      CROSS JOIN signatures target ON target.id = other.signature_id
      WHERE d.action = 'merge' AND d.undone_at IS NULL
        AND target.cluster_id = ?1 AND source.cluster_id != ?1)";
  part.is_target = database.integer(target_sql, {cluster}).has_value();
  part.failures = database.integer("SELECT failures FROM clusters WHERE id = ?", {cluster}).value();
  return part;
}

/// Whether `other` keeps the decisions of `part` that have this action from counting.
bool overrides(const MergedPart& other, const MergedPart& part, const std::string& action) {
  const bool has_its_own = other.decisions.contains(action);
  const bool comes_first = other.precedence() > part.precedence();
  if (action != "resolve") return has_its_own && comes_first;
  // If both are resolved, the later resolution counts, and needs no help to.
  return other.failures > 0 && !other.resolved_at && (comes_first || !has_its_own);
}

void override_decisions_of(Connection& database, const MergedPart& part,
                           const std::vector<MergedPart>& all_parts) {
  for (const auto& [action, ids] : part.decisions) {
    for (const MergedPart& other : all_parts) {
      if (!overrides(other, part, action)) continue;
      for (const RowId id : ids) {
        database.execute("INSERT OR IGNORE INTO overridden_decisions VALUES (?, ?)",
                         {id, other.cluster});
      }
    }
  }
}

/// One of the two parts of a cluster that is being split.
struct SplitPart {
  std::int64_t failures = 0;
  std::set<RowId> messages;
};

/// Passes the cluster's id and decisions from its founding message to a message of `heir`.
void pass_to_part(Connection& database, RowId cluster, RowId founder, const SplitPart& heir) {
  constexpr std::string_view move_decisions = R"(
      UPDATE decisions SET message_id = ?
      WHERE message_id = ? AND action NOT IN ('merge', 'split') AND id > ?)";
  for (const RowId merged : read_ids(database.query(
           "SELECT founder_id FROM clusters WHERE merged_into = ? ORDER BY id", {cluster}))) {
    if (!heir.messages.contains(merged)) continue;
    // The part was once a cluster, and gets its own id and decisions back. Only what was decided
    // about the whole passes to it.
    constexpr std::string_view last_merge_sql = R"(
      SELECT max(id) FROM decisions
      WHERE action = 'merge' AND undone_at IS NULL AND ? IN (message_id, other_message_id))";
    const RowId last_merge = database.integer(last_merge_sql, {merged}).value_or(0);
    return database.execute(move_decisions, {merged, founder, last_merge});
  }
  const RowId successor = *heir.messages.begin();
  database.execute(move_decisions, {successor, founder, 0});
  database.execute("UPDATE quarantines SET message_id = ? WHERE message_id = ?",
                   {successor, founder});
  database.update_row("clusters", cluster, {{"founder_id", successor}});
}

}  // namespace

void override_merged_decisions(Connection& database, const Regrouping& changes) {
  if (!database.integer("SELECT 1 FROM decisions")) return;
  std::map<RowId, std::vector<MergedPart>> parts_by_survivor;
  for (const Regrouping::ClusterUpdate& update : changes.updates) {
    const bool was_merged =
        database.integer("SELECT merged_into FROM clusters WHERE id = ?", {update.cluster})
            .has_value();
    if (!update.merged_into || was_merged) continue;
    parts_by_survivor[*update.merged_into].push_back(load_merged_part(database, update.cluster));
  }
  for (auto& [survivor, parts] : parts_by_survivor) {
    parts.push_back(load_merged_part(database, survivor));
    for (const MergedPart& part : parts) override_decisions_of(database, part, parts);
  }
}

void restore_parted_decisions(Connection& database) {
  database.execute(R"(
      DELETE FROM overridden_decisions AS o
      WHERE (SELECT coalesce(merged_into, id) FROM clusters WHERE id = o.cluster_id) != (
        SELECT s.cluster_id
        FROM decisions d
        CROSS JOIN messages m ON m.id = d.message_id
        CROSS JOIN signatures s ON s.id = m.signature_id
        WHERE d.id = o.decision_id))");
}

RowId prepare_split(Connection& database, RowId cluster, RowId message) {
  constexpr std::string_view sql = R"(
      SELECT s.id = (SELECT signature_id FROM messages WHERE id = ?), m.id,
        (SELECT sum(failures) FROM daily_counts WHERE message_id = m.id)
      FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
      WHERE s.cluster_id = ?)";
  SplitPart leaving;
  SplitPart staying;
  for (Rows row = database.query(sql, {message, cluster}); row.next();) {
    SplitPart& part = row.flag() ? leaving : staying;
    part.messages.insert(row.integer());
    part.failures += row.integer();
  }
  const RowId founder = founder_of(database, cluster);
  const bool founder_leaves = leaving.messages.contains(founder);
  const SplitPart& with_founder = founder_leaves ? leaving : staying;
  const SplitPart& without_founder = founder_leaves ? staying : leaving;
  if (without_founder.failures > with_founder.failures) {
    pass_to_part(database, cluster, founder, without_founder);
  }
  return founder_leaves ? *staying.messages.begin() : founder;
}

}  // namespace faultline
