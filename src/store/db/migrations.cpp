#include "store/db/migrations.h"

#include <fmt/core.h>

#include "base/embedded.h"
#include "faultline/error.h"

namespace faultline {
namespace {

constexpr std::int64_t application_id = 0x464C544E;  // "FLTN"

/// How many migrations the database has had.
std::size_t schema_version(Connection& database, const std::filesystem::path& name) {
  const auto refusal = [&](std::string_view why) {
    return Error(Error::Code::invalid,
                 fmt::format("{} is not a faultline database: {}", name.string(), why));
  };
  std::optional<std::int64_t> owner;
  try {
    owner = database.integer("PRAGMA application_id");
  } catch (const Error& error) {
    if (error.code() != Error::Code::invalid) throw;
    throw refusal("it is not an SQLite file");
  }
  if (owner == 0 && database.integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (owner != application_id) throw refusal("it is another program's SQLite file");

  const auto version =
      static_cast<std::size_t>(database.integer("PRAGMA user_version").value_or(0));
  if (version > migration_files().size()) {
    throw Error(Error::Code::invalid,
                fmt::format("{} is from a newer faultline (schema {}; this one knows {})",
                            name.string(), version, migration_files().size()));
  }
  return version;
}

}  // namespace

void migrate(Connection& database, const std::filesystem::path& name) {
  std::size_t version = schema_version(database, name);
  // The page size and auto-vacuum cannot be set once the database has a table.
  if (version == 0) {
    database.run_script("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL");
  }
  database.run_script("PRAGMA journal_mode = WAL");
  for (const EmbeddedFile migration : migration_files().subspan(version)) {
    database.run_script(
        fmt::format("BEGIN; {}; PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                    migration.content, application_id, ++version));
  }
}

void require_readable_schema(Connection& database, const std::filesystem::path& name) {
  if (schema_version(database, name) == 0) {
    throw Error(Error::Code::invalid, name.string() + " is empty: nothing has been stored in it");
  }
}

void add_missing_tables(Connection& database, const std::filesystem::path& name) {
  for (const EmbeddedFile migration : migration_files().subspan(schema_version(database, name))) {
    for (std::string_view rest = migration.content;
         !(rest = after(rest, "CREATE TABLE ")).empty();) {
      database.run_script(concat({"PRAGMA temp_store = MEMORY; CREATE TEMP TABLE ",
                                  consume_until(rest, "\n) STRICT"), "\n)"}));
    }
  }
}

}  // namespace faultline
