#pragma once

#include <filesystem>

#include "store/db/connection.h"

namespace faultline {

/// Applies the files in schema/ that the database has not had, each in one transaction. Throws
/// Error before any change if the database is someone else's or is newer than this program.
void migrate(Connection& database, const std::filesystem::path& name);

/// The same checks, for a reader, which cannot migrate.
void require_readable_schema(Connection& database, const std::filesystem::path& name);
/// Migrations only add tables and indexes, so a reader can use an older database as it is. This
/// gives its connection an empty, temporary table for each that the file lacks.
void add_missing_tables(Connection& database, const std::filesystem::path& name);

}  // namespace faultline
