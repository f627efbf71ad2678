#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace faultline {

/// Who owns a file, a test or a problem, and why.
struct Ownership {
  /// Empty if nobody does, or if the evidence is too weak to say.
  std::vector<std::string> owners;
  /// A sentence that gives the grounds, or says why there are no owners. It is empty if the project
  /// has no CODEOWNERS, and nobody was assigned.
  std::string evidence;
  /// Whether a person named the owner, rather than CODEOWNERS.
  bool is_assigned = false;

  bool operator==(const Ownership&) const = default;
};

/// By the id of each problem. It is empty if there is no CODEOWNERS to go by.
using ProblemOwners = std::map<std::uint64_t, Ownership>;

/// What a repository says about its owners.
struct OwnerFiles {
  /// The text of its CODEOWNERS.
  std::string code_owners;
  /// The paths of all its files, or none if they are not known.
  std::vector<std::string> paths;
};

}  // namespace faultline
