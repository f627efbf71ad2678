#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "owners/owner_map.h"
#include "store/admin/owners.h"
#include "store/db/store.h"

namespace faultline {

/// Keeps each project's CODEOWNERS, and holds the parsed form of a few in memory. Any thread may
/// call it.
class OwnerRegistry {
 public:
  explicit OwnerRegistry(Store& store) : store_(store) {}

  /// Replaces the project's CODEOWNERS and list of files. Throws Error, and keeps the old ones, if
  /// the text is too large, or has invalid lines and names no owner.
  void set(const std::string& project, OwnerFiles files, const OwnersOrigin& origin);
  void remove(const std::string& project);

  /// The project's map as `database` shows it, or null if it has no CODEOWNERS.
  std::shared_ptr<const OwnerMap> map_of(Connection& database, const std::string& project);

 private:
  Store& store_;
  /// Guards `maps_`.
  std::mutex mutex_;
  /// By StoredOwners::id.
  std::map<RowId, std::shared_ptr<const OwnerMap>> maps_;
};

}  // namespace faultline
