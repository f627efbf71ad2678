#include "store/admin/message_removal.h"

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "store/clusters/placement.h"
#include "store/db/id_list.h"
#include "store/runs/hidden_runs.h"

namespace faultline {
namespace {

std::optional<RowId> signature_of(Connection& database, RowId message) {
  return database.integer("SELECT signature_id FROM messages WHERE id = ?", {message});
}

std::optional<RowId> successor_in_signature(Connection& database, RowId signature, RowId message) {
  return database.integer("SELECT id FROM messages WHERE signature_id = ? AND id != ?",
                          {signature, message});
}

std::optional<RowId> successor_in_cluster(Connection& database, RowId cluster, RowId message) {
  return database.integer(R"(
      SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
      WHERE s.cluster_id = ? AND m.id != ?)",
                          {cluster, message});
}

void move_references(Connection& database, RowId message, RowId successor) {
  constexpr std::string_view counts = R"(
      INSERT INTO daily_counts
      SELECT ?2, day, failures, inferred FROM daily_counts WHERE message_id = ?1
      ON CONFLICT DO UPDATE SET
        failures = failures + excluded.failures, inferred = inferred + excluded.inferred)";
  database.execute(counts, {message, successor});
  for (const std::string_view sql :
       {"UPDATE clusters SET founder_id = ?2 WHERE founder_id = ?1",
        "UPDATE decisions SET message_id = ?2 WHERE message_id = ?1",
        "UPDATE decisions SET other_message_id = ?2 WHERE other_message_id = ?1",
        "UPDATE quarantines SET message_id = ?2 WHERE message_id = ?1"}) {
    database.execute(sql, {message, successor});
  }
}

void delete_message(Connection& database, RowId message) {
  database.execute("DELETE FROM daily_counts WHERE message_id = ?", {message});
  database.execute("DELETE FROM messages WHERE id = ?", {message});
}

/// Deletes a cluster whose only message is `message`, and everything that refers to it.
void delete_cluster(Connection& database, RowId cluster, RowId message) {
  database.execute("DELETE FROM decisions WHERE ? IN (message_id, other_message_id)", {message});
  database.execute("DELETE FROM quarantines WHERE message_id = ?", {message});
  delete_message(database, message);
  database.execute("DELETE FROM signatures WHERE cluster_id = ?", {cluster});
  database.execute("DELETE FROM clusters WHERE merged_into = ?", {cluster});
  database.execute("DELETE FROM clusters WHERE id = ?", {cluster});
}

bool is_in_a_reading(Connection& database, RowId message) {
  return database.integer(R"(
      SELECT EXISTS (SELECT 1 FROM failures WHERE message_id = ?1)
        OR EXISTS (SELECT 1 FROM failures WHERE basis_id = ?1)
        OR EXISTS (SELECT 1 FROM candidates WHERE message_id = ?1))",
                          {message}) == 1;
}

/// Whether the message has daily counts, which remain after its runs have expired.
bool has_counts(Connection& database, RowId message) {
  return database
      .integer("SELECT 1 FROM daily_counts WHERE message_id = ? AND failures > 0", {message})
      .has_value();
}

bool has_decision_or_quarantine(Connection& database, RowId message) {
  return database.integer(R"(
      SELECT EXISTS (SELECT 1 FROM decisions WHERE ?1 IN (message_id, other_message_id))
        OR EXISTS (SELECT 1 FROM quarantines WHERE message_id = ?1))",
                          {message}) == 1;
}

std::optional<RowId> cluster_of(Connection& database, RowId message) {
  return database.integer("SELECT cluster_id FROM signatures WHERE id = ?",
                          {signature_of(database, message)});
}

/// If `message` is the last of its cluster, the cluster merges into that of its successor, which
/// takes over its id and the decisions about it.
void merge_cluster_into_successor(Connection& database, RowId message, RowId successor,
                                  std::set<RowId>& changed) {
  const auto from = cluster_of(database, message);
  const auto to = cluster_of(database, successor);
  if (!from || !to || from == to || successor_in_cluster(database, *from, message)) return;
  const auto signature = signature_of(database, message);
  move_references(database, message, successor);
  database.execute("UPDATE messages SET signature_id = NULL WHERE id = ?", {message});
  database.execute("DELETE FROM signatures WHERE id = ?", {signature});
  database.execute("UPDATE clusters SET merged_into = ?2, title = '' WHERE ?1 IN (id, merged_into)",
                   {from, to});
  changed.insert({*from, *to});
}

bool is_message_in_a_run(Connection& database, RowId message) {
  return is_in_a_reading(database, message) ||
         database.integer("SELECT 1 FROM replaced_messages WHERE message_id = ?", {message});
}

/// Removes the message, unless it is the last one with its signature.
void expire_message(Connection& database, RowId message) {
  if (const auto signature = signature_of(database, message)) {
    const auto successor = successor_in_signature(database, *signature, message);
    if (!successor) return;
    move_references(database, message, *successor);
  }
  delete_message(database, message);
}

/// Removes the message, and also its signature and its cluster if it was their last. Returns the
/// cluster if that remains; the caller must then call `refresh_cluster`.
std::optional<RowId> erase_message(Connection& database, RowId message) {
  const auto signature = signature_of(database, message);
  const auto cluster =
      database.integer("SELECT cluster_id FROM signatures WHERE id = ?", {signature});
  database.execute("UPDATE clusters SET title = '' WHERE merged_into = ?", {cluster});
  if (!cluster || successor_in_signature(database, *signature, message)) {
    expire_message(database, message);
    return cluster;
  }
  const auto successor = successor_in_cluster(database, *cluster, message);
  if (!successor) {
    delete_cluster(database, *cluster, message);
    return std::nullopt;
  }
  // A split of this signature must not pass to another.
  database.execute("DELETE FROM decisions WHERE message_id = ? AND action = 'split'", {message});
  move_references(database, message, *successor);
  delete_message(database, message);
  database.execute(R"(
      UPDATE clusters SET representative = (SELECT hash FROM signatures WHERE id = ?)
      WHERE id = ? AND representative = (SELECT hash FROM signatures WHERE id = ?))",
                   {signature_of(database, *successor), cluster, signature});
  database.execute("DELETE FROM signatures WHERE id = ?", {signature});
  return cluster;
}

/// Removes messages that only daily counts point to. None may be the first of its signature, since
/// that one takes over their counts.
void remove_plain_messages(Connection& database, std::span<const RowId> messages) {
  if (messages.empty()) return;
  const std::string list = json_array_of(messages);
  for (const std::string_view sql : {
           R"(
      INSERT INTO daily_counts
      SELECT (SELECT id FROM messages WHERE signature_id = m.signature_id),
        d.day, sum(d.failures), sum(d.inferred)
      FROM json_each(?)
      CROSS JOIN daily_counts d ON d.message_id = value
      CROSS JOIN messages m ON m.id = d.message_id
      WHERE d.failures != 0 AND m.signature_id GROUP BY m.signature_id, d.day
      ON CONFLICT DO UPDATE SET
        failures = failures + excluded.failures, inferred = inferred + excluded.inferred)",
           "DELETE FROM daily_counts WHERE message_id IN (SELECT value FROM json_each(?))",
           "DELETE FROM messages WHERE id IN (SELECT value FROM json_each(?))"}) {
    database.execute(sql, {list});
  }
}

/// Removes the unused ones among the messages to check from the id `first` on.
void remove_some_checked_messages(Connection& database, RowId first, MessageRemoval removal) {
  // The newest message goes first, so that each passes its counts directly to the one that stays.
  constexpr std::string_view sql = R"(
      SELECT m.id, c.id, c.title = m.title,
        m.id IS (SELECT id FROM messages WHERE signature_id = m.signature_id)
          OR m.id IN (SELECT founder_id FROM clusters)
          OR m.id IN (SELECT message_id FROM decisions)
          OR EXISTS (SELECT 1 FROM decisions WHERE other_message_id = m.id)
          OR EXISTS (SELECT 1 FROM quarantines WHERE message_id = m.id)
      FROM messages_to_check k
      CROSS JOIN messages m ON m.id = k.id
      LEFT JOIN signatures s ON s.id = m.signature_id
      LEFT JOIN clusters c ON c.id = s.cluster_id
      WHERE k.id >= ?
        AND NOT EXISTS (SELECT 1 FROM failures WHERE message_id = k.id)
        AND NOT EXISTS (SELECT 1 FROM failures WHERE basis_id = k.id)
        AND NOT EXISTS (SELECT 1 FROM candidates WHERE message_id = k.id)
        AND NOT EXISTS (SELECT 1 FROM replaced_messages WHERE message_id = k.id)
      ORDER BY k.id DESC)";
  std::vector<RowId> plain;
  std::vector<RowId> examples;
  std::map<RowId, bool> loses_title;  // by cluster
  for (Rows row = database.query(sql, {first}); row.next();) {
    const RowId message = row.integer();
    const RowId cluster = row.integer();
    loses_title[cluster] |= row.flag();
    (row.flag() ? examples : plain).push_back(message);
  }
  remove_plain_messages(database, plain);
  if (removal == MessageRemoval::expire) {
    for (const RowId message : examples) expire_message(database, message);
    return;
  }
  for (const RowId message : examples) {
    const std::optional<RowId> cluster = cluster_of(database, message);
    if (!erase_message(database, message) && cluster) loses_title.erase(*cluster);
  }
  for (const auto& [cluster, needs_title] : loses_title) {
    database.execute("UPDATE clusters SET title = '' WHERE merged_into = ?", {cluster});
    if (!needs_title) continue;
    database.execute("INSERT OR IGNORE INTO clusters_to_retitle VALUES (?)", {cluster});
  }
}

}  // namespace

void remove_checked_messages(Steps& steps, MessageRemoval removal) {
  Connection& database = steps.database();
  constexpr std::string_view first_sql =
      "SELECT min(id) FROM (SELECT id FROM messages_to_check ORDER BY id DESC LIMIT ?)";
  while (const auto first = database.integer(first_sql, {steps.rows()})) {
    remove_some_checked_messages(database, *first, removal);
    database.execute("DELETE FROM messages_to_check WHERE id >= ?", {first});
    steps.pause();
  }
  while (const auto cluster = database.integer("SELECT id FROM clusters_to_retitle")) {
    refresh_cluster(database, *cluster);
    database.execute("DELETE FROM clusters_to_retitle WHERE id = ?", {cluster});
    steps.pause();
  }
}

bool remove_orphans(Connection& database, RowId project) {
  require_no_hidden_runs(database);
  struct Replaced {
    RowId run;
    RowId message;
    std::optional<RowId> successor;
  };
  constexpr std::string_view replaced_sql = R"(
      SELECT x.run_id, x.message_id, x.successor_id
      FROM replaced_messages x CROSS JOIN messages m ON m.id = x.message_id
      WHERE m.project_id = ?)";
  std::vector<Replaced> replaced;
  for (Rows row = database.query(replaced_sql, {project}); row.next();) {
    replaced.push_back({row.integer(), row.integer(), row.optional_integer()});
  }
  std::set<RowId> orphans;
  std::set<RowId> changed_clusters;
  for (const auto& [run, message, successor] : replaced) {
    const bool is_unused = !is_in_a_reading(database, message) && !has_counts(database, message);
    if (is_unused && successor && is_in_a_reading(database, *successor)) {
      merge_cluster_into_successor(database, message, *successor, changed_clusters);
    }
    // A message that a decision or quarantine still refers to stays until its run is removed.
    if (is_unused && has_decision_or_quarantine(database, message)) continue;
    database.execute("DELETE FROM replaced_messages WHERE run_id = ? AND message_id = ?",
                     {run, message});
    if (is_unused) orphans.insert(message);
  }
  // Version 0.2.0 took failures out of runs and left their messages, with counts of 0.
  constexpr std::string_view uncounted_sql = R"(
      SELECT d.message_id FROM daily_counts d GROUP BY d.message_id
      HAVING sum(d.failures) = 0 AND (SELECT project_id FROM messages WHERE id = d.message_id) = ?)";
  for (const RowId message : read_ids(database.query(uncounted_sql, {project}))) {
    orphans.insert(message);
  }

  bool has_removed = false;
  for (const RowId message : orphans) {
    if (is_message_in_a_run(database, message)) continue;
    if (const auto cluster = erase_message(database, message)) changed_clusters.insert(*cluster);
    has_removed = true;
  }
  for (const RowId cluster : changed_clusters) refresh_cluster(database, cluster);
  return has_removed || !changed_clusters.empty();
}

}  // namespace faultline
