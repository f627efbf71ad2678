#pragma once

#include <filesystem>

#include "store/connection.h"

namespace faultline {

/// Applies the files in schema/ that the database has not had, each in one transaction. Throws
/// Error before any change if the database is someone else's or is newer than this program.
void migrate(Connection& database, const std::filesystem::path& name);

/// The same checks, for a reader, which cannot migrate. Migrations only add tables and indexes, so
/// it reads an older database as it is, and takes a table that is missing to be empty.
void require_readable_schema(Connection& database, const std::filesystem::path& name);
bool has_table(Connection& database, std::string_view table);

}  // namespace faultline
