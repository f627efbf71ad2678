// Commits and branches, as people and CI systems spell them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace faultline {

/// The fewest digits that stand for a longer hash. Git abbreviates to no fewer by default.
constexpr std::size_t shortest_hash = 7;

/// Removes white space around a commit's name, and writes a hash in lower case.
std::string clean_commit(std::string_view name);

/// Removes white space around a branch's name, and a prefix such as `refs/heads/` or `origin/`.
std::string clean_branch(std::string_view name);

/// Whether a clean name is a hash or an abbreviation of one, and so is safe in a command or a link.
bool is_commit_hash(std::string_view name);

/// Whether two clean names are equal, or one is a hash and the other abbreviates it. A revision
/// number such as 12345678 is no hash.
bool is_same_commit(std::string_view one, std::string_view other);

/// A commit's name as reports print it.
std::string_view short_commit(std::string_view name);

}  // namespace faultline
