// Copying and checking a whole database.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// Writes a compact copy of the database as it is at this moment, beside any writer. The copy
/// appears whole or not at all. Throws Error if `copy` exists.
void back_up(const std::filesystem::path& database, const std::filesystem::path& copy);

struct Examination {
  std::uint64_t runs = 0;
  /// A sentence each; at most 100 of a sort.
  std::vector<std::string> faults;
};

/// Checks SQLite's own structures, every link and count, and that each log unpacks whole.
Examination examine(Connection& database);

}  // namespace faultline
