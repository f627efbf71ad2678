// Jobs whose names differ only in whole numbers, such as `unit (1)` and `unit (2)`. They may be the
// shards of one job, between which tests move, or a matrix, such as `node (18)` and `node (20)`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "verdict/standing.h"

namespace faultline {

/// The job's name with `#` for each whole number, which is the same for all its siblings. A version
/// such as 3.11 stays.
std::string name_without_numbers(std::string_view job);

/// A job's results at a commit, with the key that its runs are compared by.
struct NamedJob {
  std::string_view key;
  const JobResults* results = nullptr;
};

/// Whether two siblings are known to be shards of one job. They are if both list their tests and
/// share none. If either lists none, they are when `all_siblings`, the keys of every sibling at
/// that commit, run from `(1, n)` to `(n, n)`.
bool are_shards(NamedJob one, NamedJob other, std::span<const std::string> all_siblings);

}  // namespace faultline
