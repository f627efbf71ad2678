#include "service/owners/owner_finder.h"

#include <algorithm>
#include <ranges>

#include "model/owner_names.h"
#include "model/source_files.h"

namespace faultline {
namespace {

constexpr std::string_view no_owner = "none";

}  // namespace

OwnerFinder::OwnerFinder(Connection& database, OwnerRegistry& registry)
    : database_(database),
      registry_(registry),
      has_code_owners_(has_any_code_owners(database)),
      notes_(load_cluster_notes(database)) {}

Ownership OwnerFinder::of_problem(std::span<const std::uint64_t> clusters) {
  constexpr std::size_t clusters_sampled = 20;
  constexpr std::size_t failures_sampled = 500;
  const Decision* latest = nullptr;
  for (const std::uint64_t cluster : clusters) {
    const auto found = notes_.find(cluster);
    if (found == notes_.end()) continue;
    const std::optional<Decision>& assignment = found->second.assignment;
    if (assignment && (latest == nullptr || assignment->id > latest->id)) latest = &*assignment;
  }
  if (latest != nullptr) {
    return {.owners = {latest->value},
            .evidence = concat({"Assigned by ", latest->made.author, " on ",
                                before(format_time(latest->made.at), "T"), "."}),
            .is_assigned = true};
  }
  // Failures with no message are reported together as cluster 0, though they share nothing.
  if (!has_code_owners_ || clusters.empty() || clusters.front() == 0) return {};
  const OwnerMap* const map = map_of(load_cluster(database_, clusters.front()).project);
  if (map == nullptr) return {};
  OwnerTally tally(*map);
  for (const std::uint64_t cluster : std::views::take(clusters, clusters_sampled)) {
    const RowId row = load_cluster(database_, cluster).row;
    for (const auto& [failure, count] : sample_failures(database_, row, failures_sampled)) {
      tally.add(failure, count);
    }
  }
  return tally.result();
}

Ownership OwnerFinder::of_test(const std::string& project, std::string_view name) {
  constexpr std::size_t failures_read = 20;
  const OwnerMap* const map = map_of(project);
  if (map == nullptr) return {};
  const std::vector<std::string> locations =
      load_failure_locations(database_, project, name, failures_read);
  const auto in_test = std::ranges::find_if(locations, [](const std::string& location) {
    return is_test_file(path_in_location(location));
  });
  return map->find_test(name, in_test == locations.end() ? "" : *in_test).ownership();
}

Ownership OwnerFinder::of_path(const std::string& project, std::string_view path) {
  const OwnerMap* const map = map_of(project);
  if (map == nullptr) return {};
  const OwnerMap::Finding finding = map->find_path("It is", path_in_location(path));
  if (finding.evidence.empty()) return {.evidence = "It is not a file of the repository."};
  return finding.ownership();
}

const OwnerMap* OwnerFinder::map_of(const std::string& project) {
  const auto [entry, is_new] = maps_.try_emplace(project);
  if (is_new) entry->second = registry_.map_of(database_, project);
  return entry->second.get();
}

OwnerFilter::OwnerFilter(std::string_view typed) : name_(to_lower(trim_space(typed))) {
  if (!name_.empty() && name_ != no_owner) name_ = typed_owner_name(typed);
}

bool OwnerFilter::selects(const Ownership& ownership) const {
  if (name_ == no_owner) return ownership.owners.empty();
  return selects_all() || has_owner(ownership.owners, name_);
}

std::vector<std::string> list_owners(Connection& database, const std::string& project,
                                     const std::map<std::uint64_t, ClusterNotes>& notes) {
  std::vector<std::string> owners =
      find_code_owners(database, project).value_or(StoredOwners{}).owners;
  for (const ClusterNotes& each : std::views::values(notes)) {
    const std::optional<Decision>& assignment = each.assignment;
    if (assignment && assignment->project == project && !has_owner(owners, assignment->value)) {
      owners.push_back(assignment->value);
    }
  }
  std::ranges::sort(owners, {}, to_lower);
  return owners;
}

}  // namespace faultline
