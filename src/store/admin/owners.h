// Each project's CODEOWNERS, and the failures that are matched against it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "model/ownership.h"
#include "model/quarantine.h"
#include "store/db/connection.h"

namespace faultline {

/// Where a project's CODEOWNERS came from.
struct OwnersOrigin {
  Stamp made;
  /// Whether it was fetched from GitHub, rather than uploaded.
  bool is_fetched = false;
};

struct StoredOwners {
  /// No two versions of any project's file share an id.
  RowId id = 0;
  OwnersOrigin origin;
  /// All the owners that it names.
  std::vector<std::string> owners;
};

bool has_any_code_owners(Connection& database);
/// Returns nothing if the project has no CODEOWNERS.
std::optional<StoredOwners> find_code_owners(Connection& database, const std::string& project);
OwnerFiles load_owner_files(Connection& database, RowId id);
/// Replaces the project's CODEOWNERS. No path may hold a line feed.
void save_code_owners(Connection& database, const std::string& project, const OwnerFiles& files,
                      std::span<const std::string> owners, const OwnersOrigin& origin);
void delete_code_owners(Connection& database, const std::string& project);

/// Failures that are alike in all that their owners depend on. Only those fields are set.
struct AlikeFailures {
  Failure failure;
  std::uint64_t count = 0;
};
/// Returns up to `limit` of a cluster's failures, starting from its newest message.
std::vector<AlikeFailures> sample_failures(Connection& database, RowId cluster, std::size_t limit);

/// Returns the locations of a test's latest failures, latest first.
std::vector<std::string> load_failure_locations(Connection& database, const std::string& project,
                                                std::string_view test, std::size_t limit);

}  // namespace faultline
