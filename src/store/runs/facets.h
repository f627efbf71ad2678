#pragma once

#include <set>
#include <string>

#include "store/db/connection.h"

namespace faultline {

/// What a project's latest runs can be filtered by.
struct Facets {
  std::set<std::string> branches;
  std::set<std::string> jobs;
  std::set<std::string> platforms;
  /// The newest run has the label `example`.
  bool is_example = false;
};

Facets load_facets(Connection& database, RowId project);

}  // namespace faultline
