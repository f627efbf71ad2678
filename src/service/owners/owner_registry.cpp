#include "service/owners/owner_registry.h"

#include <fmt/core.h>

#include "faultline/error.h"

namespace faultline {

void OwnerRegistry::set(const std::string& project, OwnerFiles files, const OwnersOrigin& origin) {
  files.code_owners = clean_code_owners(files.code_owners);
  const CodeOwners parsed(files.code_owners);
  if (parsed.owners().empty() && !parsed.skipped_lines().empty()) {
    const auto& [line, reason] = parsed.skipped_lines().front();
    throw Error(Error::Code::invalid,
                fmt::format("CODEOWNERS names no valid owner; on line {}, {}", line, reason));
  }
  // A log cannot print such a path on one line.
  std::erase_if(files.paths, [](const std::string& path) { return contains(path, "\n"); });
  for (std::string& path : files.paths) path = normalised_path(path);
  const std::vector<std::string> owners = parsed.owners();
  store_.write(
      [&](Connection& database) { save_code_owners(database, project, files, owners, origin); });
}

void OwnerRegistry::remove(const std::string& project) {
  store_.write([&](Connection& database) { delete_code_owners(database, project); });
}

std::shared_ptr<const OwnerMap> OwnerRegistry::map_of(Connection& database,
                                                      const std::string& project) {
  constexpr std::size_t max_maps = 16;
  const std::optional<StoredOwners> stored = find_code_owners(database, project);
  if (!stored) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (const auto found = maps_.find(stored->id); found != maps_.end()) return found->second;
  auto map = std::make_shared<const OwnerMap>(load_owner_files(database, stored->id));
  // The lowest id is the likeliest to have been replaced.
  if (maps_.size() == max_maps) maps_.erase(maps_.begin());
  maps_.emplace(stored->id, map);
  return map;
}

}  // namespace faultline
