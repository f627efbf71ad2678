#pragma once

#include <set>
#include <string>

#include "store/db/connection.h"

namespace faultline {

/// The values that a project's latest runs have, to offer as choices in a filter.
struct Facets {
  /// The branches of pull requests are left out.
  std::set<std::string> branches;
  std::set<std::string> jobs;
  std::set<std::string> platforms;
  /// Whether the newest run has the label `example`.
  bool is_example = false;
  /// Whether the newest run has a `toolchain:` label.
  bool has_toolchains = false;
};

Facets load_facets(Connection& database, RowId project);

}  // namespace faultline
