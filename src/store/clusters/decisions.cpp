#include "store/clusters/decisions.h"

#include <array>

#include "base/pattern.h"
#include "faultline/error.h"
#include "model/id_prefix.h"
#include "model/owner_names.h"
#include "store/clusters/inheritance.h"
#include "store/history/quarantines.h"

namespace faultline {
namespace {

constexpr std::array<std::string_view, 7> action_names{"title", "note",  "link",  "resolve",
                                                       "merge", "split", "assign"};

constexpr std::string_view select_decisions = R"(
      SELECT d.id, d.action, d.value, c.public_id, p.name, d.author, d.at, d.undone_by, d.undone_at,
        other.public_id, d.id IN (SELECT decision_id FROM overridden_decisions)
      FROM decisions d
      CROSS JOIN projects p ON p.id = d.project_id
      CROSS JOIN messages m ON m.id = d.message_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      CROSS JOIN clusters c ON c.id = s.cluster_id
      LEFT JOIN messages om ON om.id = d.other_message_id
      LEFT JOIN signatures os ON os.id = om.signature_id
      LEFT JOIN clusters other ON other.id = os.cluster_id)";

Decision read_decision(Rows& row) {
  return {row.integer(),
          action_named(row.bytes()),
          row.text(),
          row.unsigned_integer(),
          row.text(),
          {row.text(), row.time()},
          read_optional_stamp(row),
          row.unsigned_integer(),
          row.flag()};
}

std::uint64_t id_in(const Decision& decision, std::string_view of_what) {
  const auto id = parse_id(decision.value);
  if (!id) {
    throw Error(Error::Code::invalid, concat({"a ", name_of(decision.action), " takes the id of ",
                                              of_what, ", not '", decision.value, "'"}));
  }
  return *id;
}

RowId message_to_split_off(Connection& database, const StoredCluster& cluster,
                           const Decision& split) {
  constexpr std::string_view sql = R"(
      SELECT min(m.id) FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
      WHERE s.cluster_id = ? AND s.hash = ?)";
  const auto message = database.integer(sql, {cluster.row, id_in(split, "a signature")});
  if (!message) throw Error(Error::Code::not_found, "the cluster has no signature " + split.value);
  if (database.integer("SELECT count(*) FROM signatures WHERE cluster_id = ?", {cluster.row}) ==
      1) {
    throw Error(Error::Code::conflict,
                "that is the cluster's only signature; a [[separate]] rule can divide it");
  }
  return *message;
}

RowId message_to_merge_with(Connection& database, const StoredCluster& cluster,
                            const Decision& merge) {
  const std::uint64_t id = is_id_prefix(merge.value)
                               ? resolve_cluster_id(database, cluster.project, merge.value)
                               : id_in(merge, "a cluster");
  const StoredCluster other = load_cluster_in(database, cluster.project, id);
  if (other.row == cluster.row) throw Error(Error::Code::conflict, "they are one cluster already");
  return founder_of(database, other.row);
}

}  // namespace

std::string_view name_of(Decision::Action action) { return action_names.at(std::size_t(action)); }

Decision::Action action_named(std::string_view name) {
  const auto* const found = std::ranges::find(action_names, name);
  if (found == action_names.end()) {
    throw Error(Error::Code::invalid, concat({"'action' must be one of ",
                                              joined(action_names, ", "), ", not '", name, "'"}));
  }
  return Decision::Action(found - action_names.begin());
}

RowId insert_decision(Connection& database, const Decision& decision) {
  using enum Decision::Action;
  constexpr std::string_view sql = R"(
      INSERT INTO decisions (project_id, action, value, message_id, other_message_id, author, at)
      SELECT project_id, ?, ?, ?, ?, ?, ? FROM clusters WHERE id = ?)";
  static const Pattern visible(R"([^\p{Z}\p{C}])");
  if (decision.action != resolve && !visible.matches(decision.value)) {
    throw Error(Error::Code::invalid,
                decision.value.empty()
                    ? "'value' is missing"
                    : concat({"a ", name_of(decision.action), " cannot be blank"}));
  }
  const std::string value = decision.action == assign ? typed_owner_name(decision.value)
                                                      : std::string(trim_space(decision.value));
  const StoredCluster cluster = load_cluster(database, decision.cluster);
  const RowId message = decision.action == split ? message_to_split_off(database, cluster, decision)
                                                 : founder_of(database, cluster.row);
  std::optional<RowId> other;
  if (decision.action == merge) other = message_to_merge_with(database, cluster, decision);
  if (decision.action == split) other = prepare_split(database, cluster.row, message);
  return database.insert(sql, {name_of(decision.action), value, message, other,
                               decision.made.author, decision.made.at, cluster.row});
}

void undo_decision(Connection& database, RowId id, const Stamp& stamp) {
  if (load_decision(database, id).undone) {
    throw Error(Error::Code::conflict, "it is undone already");
  }
  database.execute("UPDATE decisions SET undone_by = ?, undone_at = ? WHERE id = ?",
                   {stamp.author, stamp.at, id});
}

Decision load_decision(Connection& database, RowId id) {
  Rows row = database.query(concat({select_decisions, " WHERE d.id = ?"}), {id});
  if (!row.next()) {
    throw Error(Error::Code::not_found, "there is no decision " + std::to_string(id));
  }
  return read_decision(row);
}

Page<Decision> list_decisions(Connection& database, const std::string& project,
                              std::uint64_t cluster, const PageRequest& request) {
  Conditions conditions;
  conditions.add_if("p.name = ?", project);
  if (cluster != 0) conditions.add("? IN (c.id, other.id)", {load_cluster(database, cluster).row});
  if (request.after) conditions.add("d.id < ?", {request.after->minor});
  PageBuilder<Decision> page(request);
  for (Rows rows = conditions.query(database, select_decisions, "ORDER BY d.id DESC");
       rows.next();) {
    const Decision decision = read_decision(rows);
    if (!page.offer(decision, {0, decision.id})) break;
  }
  return page.take();
}

std::map<std::uint64_t, ClusterNotes> load_cluster_notes(Connection& database) {
  using enum Decision::Action;
  std::map<std::uint64_t, ClusterNotes> all;
  for (Rows rows =
           database.query(concat({select_decisions, " WHERE d.undone_at IS NULL ORDER BY d.id"}));
       rows.next();) {
    const Decision decision = read_decision(rows);
    if (decision.is_overridden) continue;
    ClusterNotes& notes = all[decision.cluster];
    if (decision.action == title) notes.title = decision.value;
    if (decision.action == note) notes.note = decision.value;
    if (decision.action == link) notes.link = decision.value;
    if (decision.action == resolve) notes.resolved_at = decision.made.at;
    if (decision.action == assign) notes.assignment = decision;
  }
  return all;
}

}  // namespace faultline
