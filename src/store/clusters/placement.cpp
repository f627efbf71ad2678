#include "store/clusters/placement.h"

#include "store/db/digest.h"

namespace faultline {

std::optional<RowId> cluster_of_signature(Connection& database, RowId project, std::uint64_t hash) {
  return database.integer("SELECT cluster_id FROM signatures WHERE project_id = ? AND hash = ?",
                          {project, hash});
}

Project intern_project(Connection& database, const std::string& name) {
  if (const auto id = database.integer("SELECT id FROM projects WHERE name = ?", {name})) {
    return {*id, name};
  }
  return {database.insert("INSERT INTO projects (name) VALUES (?)", {name}), name};
}

std::vector<Project> list_projects(Connection& database) {
  std::vector<Project> projects;
  for (Rows row = database.query("SELECT id, name FROM projects ORDER BY name"); row.next();) {
    projects.push_back({row.integer(), row.text()});
  }
  return projects;
}

Signature read_signature(Rows& row) {
  return {row.unsigned_integer(), row.text(), row.text(), row.flag(), row.flag()};
}

std::vector<Signature> load_representatives(Connection& database, RowId project) {
  static const std::string sql = concat({"SELECT ", signature_columns, R"(
      FROM clusters c
      CROSS JOIN signatures s ON s.project_id = c.project_id AND s.hash = c.representative
      WHERE c.project_id = ? AND c.merged_into IS NULL)"});
  std::vector<Signature> signatures;
  for (Rows row = database.query(sql, {project}); row.next();) {
    signatures.push_back(read_signature(row));
  }
  return signatures;
}

std::optional<RowId> find_signature(Connection& database, RowId project, std::uint64_t hash) {
  return database.integer("SELECT id FROM signatures WHERE project_id = ? AND hash = ?",
                          {project, hash});
}

RowId insert_signature(Connection& database, RowId project, const Signature& signature,
                       RowId cluster) {
  return database.insert_row("signatures", {{"project_id", project},
                                            {"hash", signature.id},
                                            {"text", signature.text},
                                            {"site", signature.site},
                                            {"needs_site", signature.needs_site},
                                            {"cut", signature.cut},
                                            {"cluster_id", cluster}});
}

RowId insert_cluster(Connection& database, const Project& project, std::uint64_t representative,
                     RowId founder) {
  std::uint64_t id = representative;
  if (project.name != "default") {
    // Ids are unique across projects, and two projects may have the same signature.
    constexpr std::size_t id_digits = 16;
    id ^= parse_id(Digest::of(project.name).substr(0, id_digits)).value_or(0);
  }
  while (id == 0 || database.integer("SELECT 1 FROM clusters WHERE public_id = ?", {id})) ++id;
  return database.insert(
      R"(
      INSERT INTO clusters (project_id, public_id, founder_id, representative)
      VALUES (?, ?, ?, ?))",
      {project.id, id, founder, representative});
}

std::vector<SignatureRow> place_signatures(Connection& database, const Project& project,
                                           std::span<const Signature> signatures,
                                           std::span<const RowId> founders, const Placer& placer) {
  if (signatures.empty()) return {};
  const std::vector<std::uint64_t> representatives = placer(database, project.id, signatures);
  std::vector<SignatureRow> rows(signatures.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (representatives[i] != signatures[i].id) continue;
    rows[i].cluster = insert_cluster(database, project, signatures[i].id, founders[i]);
    rows[i].id = insert_signature(database, project.id, signatures[i], rows[i].cluster);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (representatives[i] == signatures[i].id) continue;
    rows[i].cluster = cluster_of_signature(database, project.id, representatives[i]).value();
    rows[i].id = insert_signature(database, project.id, signatures[i], rows[i].cluster);
  }
  return rows;
}

std::int64_t day_number(Time at) {
  return std::chrono::floor<std::chrono::days>(at).time_since_epoch().count();
}

void count_failures(Connection& database, RowId message, Time at, std::int64_t failures,
                    std::int64_t inferred) {
  database.execute(
      R"(
      INSERT INTO daily_counts
      VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET failures = failures + ?3, inferred = inferred + ?4)",
      {message, day_number(at), failures, inferred});
  database.execute(
      R"(
      UPDATE clusters SET failures = failures + ?, inferred = inferred + ?
      WHERE id = (
        SELECT s.cluster_id FROM messages m JOIN signatures s ON s.id = m.signature_id
        WHERE m.id = ?))",
      {failures, inferred, message});
}

void refresh_cluster(Connection& database, RowId cluster) {
  database.execute(
      R"(
      WITH own AS (
        SELECT m.id, m.title, m.cut
        FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
        WHERE s.cluster_id = ?1)
      UPDATE clusters SET
        (failures, inferred) = (
          SELECT coalesce(sum(d.failures), 0), coalesce(sum(d.inferred), 0)
          FROM own CROSS JOIN daily_counts d ON d.message_id = own.id),
        title = coalesce((SELECT title FROM own ORDER BY cut, title LIMIT 1), title),
        title_is_cut = coalesce((SELECT min(cut) FROM own), 1)
      WHERE id = ?1)",
      {cluster});
}

}  // namespace faultline
