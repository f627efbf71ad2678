#include "store/admin/owners.h"

#include "model/test_names.h"
#include "store/clusters/placement.h"

namespace faultline {
namespace {

std::vector<std::string> read_separated(Rows& row, std::string_view separator) {
  const std::vector<std::string_view> pieces = split(row.bytes(), separator);
  return {pieces.begin(), pieces.end()};
}

}  // namespace

bool has_any_code_owners(Connection& database) {
  return database.integer("SELECT 1 FROM code_owners").has_value();
}

std::optional<StoredOwners> find_code_owners(Connection& database, const std::string& project) {
  constexpr std::string_view sql = R"(
      SELECT id, author, at, is_fetched, owners FROM code_owners
      WHERE project_id = (SELECT id FROM projects WHERE name = ?))";
  Rows row = database.query(sql, {project});
  if (!row.next()) return std::nullopt;
  return StoredOwners{.id = row.integer(),
                      .origin = {.made = {row.text(), row.time()}, .is_fetched = row.flag()},
                      .owners = read_separated(row, " ")};
}

OwnerFiles load_owner_files(Connection& database, RowId id) {
  Rows row = database.query("SELECT text, paths FROM code_owners WHERE id = ?", {id});
  if (!row.next()) return {};
  return {.code_owners = row.text(), .paths = read_separated(row, "\n")};
}

void save_code_owners(Connection& database, const std::string& project, const OwnerFiles& files,
                      std::span<const std::string> owners, const OwnersOrigin& origin) {
  database.replace_row("code_owners", {{"project_id", intern_project(database, project).id},
                                       {"author", origin.made.author},
                                       {"at", origin.made.at},
                                       {"is_fetched", origin.is_fetched},
                                       {"owners", joined(owners, " ")},
                                       {"text", files.code_owners},
                                       {"paths", joined(files.paths, "\n")}});
}

void delete_code_owners(Connection& database, const std::string& project) {
  database.execute(
      "DELETE FROM code_owners WHERE project_id = (SELECT id FROM projects WHERE name = ?)",
      {project});
}

std::vector<AlikeFailures> sample_failures(Connection& database, RowId cluster, std::size_t limit) {
  // The inner order is that of the indexes, so the walk stops at the limit.
  constexpr std::string_view sql = R"(
      SELECT test, kind, confidence, (SELECT location FROM messages WHERE id = sample.message_id),
        (SELECT frames FROM message_frames k WHERE k.message_id = sample.message_id), count(*)
      FROM (
        SELECT f.test, f.kind, f.confidence, f.message_id
        FROM signatures s
        CROSS JOIN messages m ON m.signature_id = s.id
        CROSS JOIN failures f ON f.basis_id = m.id
        WHERE s.cluster_id = ? AND f.counted
        ORDER BY s.id DESC, m.signing DESC, m.id DESC, f.run_id DESC LIMIT ?) sample
      GROUP BY test, kind, confidence, message_id)";
  std::vector<AlikeFailures> sample;
  for (Rows row = database.query(sql, {cluster, limit}); row.next();) {
    AlikeFailures& alike = sample.emplace_back();
    alike.failure.test = row.text();
    alike.failure.kind = kind_named(row.bytes()).value_or(Kind::other);
    alike.failure.confidence = confidence_named(row.bytes()).value_or(Confidence::low);
    alike.failure.message.location = row.text();
    alike.failure.message.frames = row.text();
    alike.count = row.unsigned_integer();
  }
  return sample;
}

std::vector<std::string> load_failure_locations(Connection& database, const std::string& project,
                                                std::string_view test, std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT m.location FROM failures f CROSS JOIN messages m ON m.id = f.message_id
      WHERE f.test_id = (
        SELECT id FROM tests
        WHERE project_id = (SELECT id FROM projects WHERE name = ?) AND key = ?)
      ORDER BY f.run_id DESC LIMIT ?)";
  const std::string key = test_key(test);
  std::vector<std::string> locations;
  for (Rows row = database.query(sql, {project, key, limit}); row.next();) {
    locations.push_back(row.text());
  }
  return locations;
}

}  // namespace faultline
