#include "store/history/quarantines.h"

#include "faultline/error.h"
#include "store/clusters/clusters.h"
#include "store/clusters/placement.h"

namespace faultline {
namespace {

constexpr std::string_view select_quarantines = R"(
      SELECT q.id, p.name, q.test, q.in_any_module, q.platforms, c.public_id, q.reason, q.link,
        q.author, q.at, q.expires_at, q.released_by, q.released_at
      FROM quarantines q
      CROSS JOIN projects p ON p.id = q.project_id
      LEFT JOIN messages m ON m.id = q.message_id
      LEFT JOIN signatures s ON s.id = m.signature_id
      LEFT JOIN clusters c ON c.id = s.cluster_id)";

Quarantine read_quarantine(Rows& row) {
  return {row.integer(),
          row.text(),
          row.text(),
          row.flag(),
          parse_platforms(row.bytes()),
          row.unsigned_integer(),
          row.text(),
          row.text(),
          {row.text(), row.time()},
          row.time(),
          read_optional_stamp(row)};
}

}  // namespace

std::optional<Stamp> read_optional_stamp(Rows& row) {
  std::string author = row.text();
  const std::optional<Time> at = row.optional_time();
  if (!at) return std::nullopt;
  return Stamp{std::move(author), *at};
}

RowId insert_quarantine(Connection& database, const Quarantine& quarantine) {
  std::optional<RowId> message;
  if (quarantine.cluster != 0) {
    const StoredCluster cluster = load_cluster_in(database, quarantine.project, quarantine.cluster);
    message = founder_of(database, cluster.row);
  }
  const Project project = intern_project(database, quarantine.project);
  return database.insert_row("quarantines", {{"project_id", project.id},
                                             {"test", quarantine.test},
                                             {"in_any_module", quarantine.in_any_module},
                                             {"platforms", joined(quarantine.platforms, ",")},
                                             {"message_id", message},
                                             {"reason", quarantine.reason},
                                             {"link", quarantine.link},
                                             {"author", quarantine.made.author},
                                             {"at", quarantine.made.at},
                                             {"expires_at", quarantine.expires_at}});
}

void release_quarantine(Connection& database, RowId id, const Stamp& stamp) {
  if (load_quarantine(database, id).released) {
    throw Error(Error::Code::conflict, "it is released already");
  }
  database.execute("UPDATE quarantines SET released_by = ?, released_at = ? WHERE id = ?",
                   {stamp.author, stamp.at, id});
}

Quarantine load_quarantine(Connection& database, RowId id) {
  Rows row = database.query(concat({select_quarantines, " WHERE q.id = ?"}), {id});
  if (!row.next()) {
    throw Error(Error::Code::not_found, "there is no quarantine " + std::to_string(id));
  }
  return read_quarantine(row);
}

std::vector<Quarantine> list_quarantines(Connection& database, const std::string& project,
                                         std::optional<Time> active_at) {
  Conditions conditions;
  conditions.add_if("p.name = ?", project);
  conditions.add_if("q.released_at IS NULL AND q.expires_at > ?", active_at);
  std::vector<Quarantine> quarantines;
  for (Rows rows = conditions.query(database, select_quarantines, "ORDER BY q.id"); rows.next();) {
    quarantines.push_back(read_quarantine(rows));
  }
  return quarantines;
}

}  // namespace faultline
