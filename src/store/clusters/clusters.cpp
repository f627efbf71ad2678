#include "store/clusters/clusters.h"

#include "faultline/error.h"
#include "store/runs/messages.h"

namespace faultline {
namespace {

constexpr std::string_view sightings = R"(
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN failures f ON f.basis_id = m.id
      CROSS JOIN runs r ON r.id = f.run_id
      WHERE s.cluster_id = ? AND f.counted )";

StoredCluster read_cluster(Rows& row) {
  return {row.integer(),
          row.text(),
          {row.unsigned_integer(), row.text(), row.unsigned_integer(), row.unsigned_integer()}};
}

Page<StoredCluster> read_cluster_page(Rows rows, const PageRequest& request,
                                      const ClusterTest& is_wanted) {
  PageBuilder<StoredCluster> page(request);
  while (rows.next()) {
    const StoredCluster item = read_cluster(rows);
    if (is_wanted && !is_wanted(item.cluster.id)) continue;
    const Cursor position{static_cast<std::int64_t>(item.cluster.failures),
                          static_cast<std::int64_t>(item.cluster.id)};
    if (!page.offer(item, position)) break;
  }
  return page.take();
}

}  // namespace

std::uint64_t resolve_cluster_id(Connection& database, const std::string& project,
                                 std::string_view prefix) {
  if (const auto whole = parse_id(prefix)) return *whole;
  const auto padded = [&](char digit) {
    return parse_id(concat({prefix, std::string(format_id(0).size() - prefix.size(), digit)}))
        .value();
  };
  // The first digit fixes the sign that SQLite sees, so the range does not wrap around.
  Conditions conditions;
  conditions.add("public_id BETWEEN ? AND ?", {padded('0'), padded('f')});
  conditions.add_if("+project_id = (SELECT id FROM projects WHERE name = ?)", project);
  const std::vector<RowId> ids =
      read_ids(conditions.query(database, "SELECT public_id FROM clusters", "LIMIT 2"));
  if (ids.empty()) throw Error(Error::Code::not_found, concat({"there is no cluster ", prefix}));
  if (ids.size() > 1) {
    throw Error(Error::Code::conflict,
                concat({"the cluster '", prefix, "' is ambiguous: it may be ", format_id(ids[0]),
                        " or ", format_id(ids[1]), "; give more digits"}));
  }
  return ids.front();
}

StoredCluster load_cluster(Connection& database, std::uint64_t id) {
  Rows row = database.query(
      R"(
      SELECT c.id, p.name, c.public_id, c.title, c.failures, c.inferred
      FROM clusters asked
      JOIN clusters c ON c.id = coalesce(asked.merged_into, asked.id)
      JOIN projects p ON p.id = c.project_id
      WHERE asked.public_id = ?)",
      {id});
  if (!row.next()) throw Error(Error::Code::not_found, "there is no cluster " + format_id(id));
  return read_cluster(row);
}

StoredCluster load_cluster_in(Connection& database, const std::string& project, std::uint64_t id) {
  constexpr std::string_view sql = R"(
      SELECT 1 FROM clusters
      WHERE public_id = ? AND project_id = (SELECT id FROM projects WHERE name = ?))";
  if (!database.integer(sql, {id, project})) {
    throw Error(Error::Code::not_found,
                concat({"there is no cluster ", format_id(id), " in the project ", project}));
  }
  return load_cluster(database, id);
}

Page<StoredCluster> list_clusters(Connection& database, const RunFilter& filter,
                                  const PageRequest& request, const ClusterTest& is_wanted) {
  const Cursor after = request.after.value_or(Cursor{INT64_MAX, 0});
  if (filter.filters_only_project()) {
    Conditions conditions;
    conditions.add("c.failures > 0 AND (c.failures, c.public_id) < (?, ?)",
                   {after.major, after.minor});
    conditions.add_if("c.project_id = (SELECT id FROM projects WHERE name = ?)", filter.project);
    constexpr std::string_view sql = R"(
      SELECT c.id, p.name, c.public_id, c.title, c.failures, c.inferred
      FROM clusters c
      CROSS JOIN projects p ON p.id = c.project_id)";
    return read_cluster_page(
        conditions.query(database, sql, "ORDER BY c.failures DESC, c.public_id DESC"), request,
        is_wanted);
  }
  Conditions conditions = filter.conditions();
  // The two values are not for this condition: they bind to the HAVING clause that follows it.
  conditions.add("f.counted", {after.major, after.minor});
  return read_cluster_page(
      conditions.query(
          database,
          R"(
      SELECT c.id, p.name, c.public_id, c.title, count(*) AS size, sum(f.inferred)
      FROM runs r
      CROSS JOIN failures f ON f.run_id = r.id
      CROSS JOIN messages m ON m.id = f.basis_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      CROSS JOIN clusters c ON c.id = s.cluster_id
      CROSS JOIN projects p ON p.id = c.project_id)",
          "GROUP BY c.id HAVING (size, c.public_id) < (?, ?) ORDER BY size DESC, c.public_id DESC"),
      request, is_wanted);
}

Message load_title_message(Connection& database, RowId cluster) {
  static const std::string sql = concat({"SELECT ", message_columns, R"(
      FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
      WHERE s.cluster_id = ? ORDER BY m.cut, m.title LIMIT 1)"});
  Rows row = database.query(sql, {cluster});
  return row.next() ? read_message(row) : Message{};
}

std::vector<DailyCount> load_daily_counts(Connection& database, RowId cluster) {
  std::vector<DailyCount> counts;
  constexpr std::string_view sql = R"(
      SELECT d.day * 86400, sum(d.failures)
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN daily_counts d ON d.message_id = m.id
      WHERE s.cluster_id = ?
      GROUP BY d.day HAVING sum(d.failures) > 0
      ORDER BY d.day)";
  for (Rows row = database.query(sql, {cluster}); row.next();) {
    counts.push_back({row.time(), row.unsigned_integer()});
  }
  return counts;
}

RowId founder_of(Connection& database, RowId cluster) {
  return database.integer("SELECT founder_id FROM clusters WHERE id = ?", {cluster}).value();
}

std::vector<Sighting> load_sightings(Connection& database, RowId cluster, std::size_t limit) {
  static const std::string sql = concat(
      {"SELECT r.id, r.at, f.test_id, f.test", sightings, "ORDER BY r.at DESC, r.id DESC LIMIT ?"});
  std::vector<Sighting> found;
  for (Rows row = database.query(sql, {cluster, limit}); row.next();) {
    found.push_back({row.integer(), row.time(), row.integer(), row.text()});
  }
  return found;
}

std::optional<Time> first_sighting(Connection& database, RowId cluster) {
  Rows row = database.query(concat({"SELECT min(r.at)", sightings}), {cluster});
  row.next();
  return row.optional_time();
}

std::optional<Time> last_sighting(Connection& database, RowId cluster) {
  constexpr std::string_view sql = R"(
      SELECT at FROM runs WHERE id = (
        SELECT max((SELECT max(run_id) FROM failures WHERE basis_id = m.id))
        FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
        WHERE s.cluster_id = ?))";
  Rows row = database.query(sql, {cluster});
  return row.next() ? row.optional_time() : std::nullopt;
}

std::vector<SignatureExample> load_signatures(Connection& database, RowId cluster,
                                              std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT s.hash, (SELECT title FROM messages WHERE signature_id = s.id)
      FROM signatures s WHERE s.cluster_id = ? ORDER BY s.id LIMIT ?)";
  std::vector<SignatureExample> signatures;
  for (Rows row = database.query(sql, {cluster, limit}); row.next();) {
    signatures.push_back({row.unsigned_integer(), row.text()});
  }
  return signatures;
}

}  // namespace faultline
