#include "store/clusters/moves.h"

#include <unordered_map>

#include "store/clusters/placement.h"

namespace faultline {

PlannedMoves::PlannedMoves(Connection& database, RowId project, const Regrouping& changes)
    : project_(project) {
  std::unordered_map<std::uint64_t, Destination> by_signature;
  std::unordered_map<RowId, Destination> by_message;
  for (const Regrouping::Move& move : changes.moves) {
    const Destination to =
        move.cluster ? Destination(*move.cluster, 0) : Destination(0, move.representative);
    by_signature[move.signature->id] = to;
    const auto signature = find_signature(database, project, move.signature->id);
    for (const RowId message :
         read_ids(database.query("SELECT id FROM messages WHERE signature_id = ?", {signature}))) {
      by_message[message] = to;
    }
  }
  for (const auto& [message, signature] : changes.relinks) {
    const auto [entry, is_new] = by_signature.try_emplace(signature);
    if (is_new) entry->second = {cluster_of_signature(database, project, signature).value_or(0), 0};
    by_message[message] = entry->second;
  }

  constexpr std::string_view sql = R"(
      SELECT s.cluster_id, (SELECT sum(failures) FROM daily_counts WHERE message_id = m.id)
      FROM messages m CROSS JOIN signatures s ON s.id = m.signature_id
      WHERE m.id = ?)";
  for (const auto& [message, to] : by_message) {
    Rows row = database.query(sql, {message});
    if (!row.next()) continue;
    const RowId from = row.integer();
    const std::uint64_t failures = row.unsigned_integer();
    if (from != to.first && failures > 0) failures_[{from, to}] += failures;
  }
}

void PlannedMoves::append_to(std::vector<ClusterMove>& moves, Connection& database,
                             bool is_applied) const {
  const auto public_id = [&](RowId cluster) {
    return static_cast<std::uint64_t>(
        database.integer("SELECT public_id FROM clusters WHERE id = ?", {cluster}).value_or(0));
  };
  moves.reserve(moves.size() + failures_.size());
  for (const auto& [route, failures] : failures_) {
    auto [to, representative] = route.second;
    if (to == 0 && is_applied) {
      to = cluster_of_signature(database, project_, representative).value_or(0);
    }
    moves.push_back({public_id(route.first), public_id(to), failures});
  }
}

std::optional<MovedCluster> find_moved_cluster(Connection& database, std::uint64_t id) {
  Rows row = database.query(
      "SELECT title, merged_into IS NOT NULL FROM clusters WHERE public_id = ?", {id});
  if (!row.next()) return std::nullopt;
  return MovedCluster{row.text(), row.flag()};
}

}  // namespace faultline
