// Copying and checking a whole database.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// Writes a compact copy of the database as it is at this moment, while any writer carries on. The
/// copy appears whole or not at all. Throws Error if `copy` exists.
void back_up(const std::filesystem::path& database, const std::filesystem::path& copy);

/// The result of checking a database's integrity.
struct Examination {
  /// The number of runs whose logs were checked.
  std::uint64_t runs = 0;
  /// One sentence for each fault, and at most 100 from any one check. Empty if the database is
  /// sound.
  std::vector<std::string> faults;
};

/// Checks SQLite's own structures, the foreign keys and the stored counts, and that each log
/// decompresses to its recorded number of lines.
Examination examine(Connection& database);

}  // namespace faultline
