#include "store/clusters/wordings.h"

namespace faultline {
namespace {

constexpr std::string_view select_wordings = R"(
      SELECT s.id, s.project_id, s.text, (SELECT title FROM messages WHERE signature_id = s.id),
        c.id, p.name, c.public_id, c.title, c.failures, c.inferred
      FROM signatures s
      CROSS JOIN clusters c ON c.id = s.cluster_id
      CROSS JOIN projects p ON p.id = c.project_id )";

Wording read_wording(Rows& row) {
  return {row.integer(),
          row.integer(),
          row.text(),
          row.text(),
          {row.integer(),
           row.text(),
           {row.unsigned_integer(), row.text(), row.unsigned_integer(), row.unsigned_integer()}}};
}

std::vector<std::uint64_t> read_public_ids(Rows rows) {
  std::vector<std::uint64_t> ids;
  while (rows.next()) ids.push_back(rows.unsigned_integer());
  return ids;
}

}  // namespace

void for_each_wording(Connection& database, RowId after,
                      const std::function<void(const Wording&)>& visit) {
  static const std::string sql = concat({select_wordings, "WHERE s.id > ? ORDER BY s.id"});
  for (Rows row = database.query(sql, {after}); row.next();) visit(read_wording(row));
}

std::optional<Wording> load_wording(Connection& database, RowId signature) {
  static const std::string sql = concat({select_wordings, "WHERE s.id = ?"});
  Rows row = database.query(sql, {signature});
  return row.next() ? std::optional(read_wording(row)) : std::nullopt;
}

std::uint64_t checksum_of_signatures(Connection& database, RowId last, std::size_t count) {
  // The remainder keeps the sum from overflowing.
  constexpr std::string_view sql = R"(
      SELECT sum(hash % (1000000007 + id))
      FROM (SELECT id, hash FROM signatures WHERE id <= ? ORDER BY id DESC LIMIT ?))";
  return database.integer(sql, {last, count}).value_or(0);
}

std::vector<std::uint64_t> clusters_with_title(Connection& database, const std::string& project,
                                               std::string_view title, std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT c.public_id FROM messages m
      CROSS JOIN signatures s ON s.id = m.signature_id
      CROSS JOIN clusters c ON c.id = s.cluster_id
      CROSS JOIN projects p ON p.id = c.project_id
      WHERE m.title = ? AND ? IN ('', p.name) ORDER BY m.id DESC LIMIT ?)";
  return read_public_ids(database.query(sql, {title, project, limit}));
}

std::vector<std::uint64_t> clusters_with_signature(Connection& database, const std::string& project,
                                                   std::uint64_t hash) {
  constexpr std::string_view sql = R"(
      SELECT c.public_id FROM projects p
      CROSS JOIN signatures s ON s.project_id = p.id
      CROSS JOIN clusters c ON c.id = s.cluster_id
      WHERE s.hash = ? AND ? IN ('', p.name))";
  return read_public_ids(database.query(sql, {hash, project}));
}

}  // namespace faultline
