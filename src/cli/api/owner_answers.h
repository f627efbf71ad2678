// The API's answers about owners, as answers.h has the others.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/api/answers.h"
#include "model/ownership.h"
#include "owners/code_owners.h"

namespace faultline::cli::api {

/// The `ownership` member of an object. It has no evidence if that is null or missing.
Ownership ownership_in(Json object);

struct Owners {
  std::string project;
  std::string made_by;
  std::string made_at;
  std::uint64_t rule_count = 0;
  std::uint64_t file_count = 0;
  std::vector<std::string> owners;
  /// Counts the lines that `skipped` leaves out too.
  std::uint64_t skipped_count = 0;
  std::vector<CodeOwners::SkippedLine> skipped;
};

/// A problem on trunk, or a flaky test.
struct OwnedItem {
  /// That of the problem, or of the test's latest cluster.
  std::string id;
  /// The problem's title, or the test's name.
  std::string name;
  /// The problem's failures, or the test's flakes.
  std::uint64_t count = 0;
  Ownership ownership;
};

template <>
Ownership decode(const std::string& body);
template <>
Owners decode(const std::string& body);
template <>
Page<OwnedItem> decode(const std::string& body);

}  // namespace faultline::cli::api
