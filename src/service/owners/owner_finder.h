// The owners of stored problems and tests. They are worked out when read, so a new CODEOWNERS
// applies to all of history at once.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "service/owners/owner_registry.h"
#include "store/clusters/decisions.h"

namespace faultline {

/// Serves one snapshot of the database, and must not outlive the connection or the registry.
class OwnerFinder {
 public:
  OwnerFinder(Connection& database, OwnerRegistry& registry);

  /// For the problem that has these clusters, given by public id. The latest assignment of any of
  /// them takes precedence over CODEOWNERS.
  Ownership of_problem(std::span<const std::uint64_t> clusters);
  Ownership of_cluster(std::uint64_t cluster) { return of_problem({&cluster, 1}); }
  Ownership of_test(const std::string& project, std::string_view name);
  /// For a path as a log would print it.
  Ownership of_path(const std::string& project, std::string_view path);

 private:
  /// Null if the project has no CODEOWNERS.
  const OwnerMap* map_of(const std::string& project);

  Connection& database_;
  OwnerRegistry& registry_;
  bool has_code_owners_;
  std::map<std::uint64_t, ClusterNotes> notes_;
  std::map<std::string, std::shared_ptr<const OwnerMap>> maps_;
};

/// Selects what one owner has, or what nobody does.
class OwnerFilter {
 public:
  /// `typed` is an owner's name, "none", or empty to select everything. Throws Error otherwise.
  explicit OwnerFilter(std::string_view typed);

  bool selects_all() const { return name_.empty(); }
  bool selects(const Ownership& ownership) const;

 private:
  std::string name_;
};

/// The owners that a project's CODEOWNERS names and the people assigned in it, sorted.
std::vector<std::string> list_owners(Connection& database, const std::string& project,
                                     const std::map<std::uint64_t, ClusterNotes>& notes);

}  // namespace faultline
