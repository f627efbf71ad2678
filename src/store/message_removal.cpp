#include "store/message_removal.h"

namespace faultline {
namespace {

std::optional<RowId> signature_of(Connection& database, RowId message) {
  return database.integer("SELECT signature_id FROM messages WHERE id = ?", {message});
}

std::optional<RowId> heir_in_signature(Connection& database, RowId signature, RowId message) {
  return database.integer("SELECT id FROM messages WHERE signature_id = ? AND id != ?",
                          {signature, message});
}

std::optional<RowId> heir_in_cluster(Connection& database, RowId cluster, RowId message) {
  return database.integer(R"(
      SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
      WHERE s.cluster_id = ? AND m.id != ?)",
                          {cluster, message});
}

void bequeath(Connection& database, RowId message, RowId heir) {
  constexpr std::string_view counts = R"(
      INSERT INTO daily_counts
      SELECT ?2, day, failures, inferred FROM daily_counts WHERE message_id = ?1
      ON CONFLICT DO UPDATE SET
        failures = failures + excluded.failures, inferred = inferred + excluded.inferred)";
  database.execute(counts, {message, heir});
  for (const std::string_view sql :
       {"UPDATE clusters SET founder_id = ?2 WHERE founder_id = ?1",
        "UPDATE decisions SET message_id = ?2 WHERE message_id = ?1",
        "UPDATE decisions SET other_message_id = ?2 WHERE other_message_id = ?1",
        "UPDATE quarantines SET message_id = ?2 WHERE message_id = ?1"}) {
    database.execute(sql, {message, heir});
  }
}

void delete_message(Connection& database, RowId message) {
  database.execute("DELETE FROM daily_counts WHERE message_id = ?", {message});
  database.execute("DELETE FROM messages WHERE id = ?", {message});
}

/// `message` is the only one that it has.
void delete_cluster(Connection& database, RowId cluster, RowId message) {
  database.execute("DELETE FROM decisions WHERE ? IN (message_id, other_message_id)", {message});
  database.execute("DELETE FROM quarantines WHERE message_id = ?", {message});
  delete_message(database, message);
  database.execute("DELETE FROM signatures WHERE cluster_id = ?", {cluster});
  database.execute("DELETE FROM clusters WHERE merged_into = ?", {cluster});
  database.execute("DELETE FROM clusters WHERE id = ?", {cluster});
}

}  // namespace

bool is_message_in_a_run(Connection& database, RowId message) {
  return database.integer(R"(
      SELECT EXISTS (SELECT 1 FROM failures WHERE message_id = ?1)
        OR EXISTS (SELECT 1 FROM failures WHERE basis_id = ?1)
        OR EXISTS (SELECT 1 FROM candidates WHERE message_id = ?1))",
                          {message}) == 1;
}

void fold_message(Connection& database, RowId message) {
  if (const auto signature = signature_of(database, message)) {
    const auto heir = heir_in_signature(database, *signature, message);
    if (!heir) return;
    bequeath(database, message, *heir);
  }
  delete_message(database, message);
}

std::optional<RowId> erase_message(Connection& database, RowId message) {
  const auto signature = signature_of(database, message);
  const auto cluster =
      database.integer("SELECT cluster_id FROM signatures WHERE id = ?", {signature});
  database.execute("UPDATE clusters SET title = '' WHERE merged_into = ?", {cluster});
  if (!cluster || heir_in_signature(database, *signature, message)) {
    fold_message(database, message);
    return cluster;
  }
  const auto heir = heir_in_cluster(database, *cluster, message);
  if (!heir) {
    delete_cluster(database, *cluster, message);
    return std::nullopt;
  }
  // A split of this signature must not pass to another.
  database.execute("DELETE FROM decisions WHERE message_id = ? AND action = 'split'", {message});
  bequeath(database, message, *heir);
  delete_message(database, message);
  database.execute(R"(
      UPDATE clusters SET representative = (SELECT hash FROM signatures WHERE id = ?)
      WHERE id = ? AND representative = (SELECT hash FROM signatures WHERE id = ?))",
                   {signature_of(database, *heir), cluster, signature});
  database.execute("DELETE FROM signatures WHERE id = ?", {signature});
  return cluster;
}

}  // namespace faultline
