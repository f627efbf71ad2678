#pragma once

#include <filesystem>

#include "store/db/connection.h"

namespace faultline {

/// Applies the files in schema/ that the database has not had, each in one transaction. Throws
/// Error before any change if the database belongs to another program or is newer than this one.
/// `name` is for error messages.
void migrate(Connection& database, const std::filesystem::path& name);

/// Checks a database that is opened only for reading. Throws Error if it is empty, belongs to
/// another program or is newer than this one.
void require_readable_schema(Connection& database, const std::filesystem::path& name);
/// Gives a read-only connection an empty, temporary table for each table that its file lacks.
/// Migrations only add tables and indexes, so this lets a reader use an older database as it is.
void add_missing_tables(Connection& database, const std::filesystem::path& name);

}  // namespace faultline
