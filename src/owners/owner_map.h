// From failures and tests to their owners. A wrong name sends the wrong person to a bug, so a path
// that could mean files with different owners gives none.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "faultline/report.h"
#include "model/ownership.h"
#include "model/repository_paths.h"
#include "owners/code_owners.h"

namespace faultline {

/// A repository's CODEOWNERS and list of files. It is immutable, so any thread may use it.
class OwnerMap {
 public:
  /// What was found out about one path.
  struct Finding {
    /// Null unless the file has owners.
    const CodeOwners::Rule* rule = nullptr;
    /// A sentence that names the file and its rule, or says why there is no owner. Empty if the
    /// path is not in the repository.
    std::string evidence;

    Ownership ownership() const;
  };

  /// Throws Error as CodeOwners does.
  explicit OwnerMap(OwnerFiles files);

  const CodeOwners& code_owners() const { return code_owners_; }
  std::size_t file_count() const { return files_.size(); }

  /// For a path as a log prints it. `lead` starts the evidence, as in "Raised in".
  Finding find_path(std::string_view lead, std::string_view path) const;
  /// For the file that defines a test. `location` is where the test has failed, and may be empty.
  Finding find_test(std::string_view name, std::string_view location) const;
  /// For the innermost of the project's own frames that has an owner, or else the test's file.
  Finding find_failure(const Failure& failure) const;

 private:
  Finding find_files(std::string_view lead, std::string_view path,
                     const RepositoryFiles::Matches& files) const;
  Finding find_unlisted(std::string_view lead, std::string_view path) const;

  CodeOwners code_owners_;
  RepositoryFiles files_;
};

/// Finds the owners of a problem: those who own more than half of its failures. It must not
/// outlive the map.
class OwnerTally {
 public:
  explicit OwnerTally(const OwnerMap& map) : map_(map) {}

  /// Counts `times` failures like this one.
  void add(const Failure& failure, std::uint64_t times = 1);
  Ownership result() const;

 private:
  struct Count {
    OwnerMap::Finding finding;
    std::uint64_t failures = 0;
  };

  const OwnerMap& map_;
  /// By all that a finding depends on, so that like failures are looked up once.
  std::map<std::string, Count> counts_;
  std::uint64_t total_ = 0;
};

/// The owners of each problem that `find_problems` has found in the logs.
ProblemOwners find_problem_owners(std::span<const LogReport> logs, const OwnerMap& map);

}  // namespace faultline
