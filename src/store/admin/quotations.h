// What people have copied from a run into titles, notes and quarantines. Deleting a run for a
// leaked secret must erase these copies too.
#pragma once

#include <string>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// The changes that leave no copy of text that only one run has.
struct Quotations {
  /// A person's text, with `[erased]` for each word that only the run has.
  struct Rewrite {
    RowId row = 0;
    std::string text;
  };

  std::vector<Rewrite> decision_values;
  std::vector<Rewrite> quarantine_reasons;
  /// The quarantines, released ones too, that name a test which only the run has.
  std::vector<RowId> quarantines_to_delete;
};

/// Call it while the run is still whole. Throws Error if there is no such run.
///
/// People also use a run's words by chance, so a word counts as copied only if it is in a decision
/// about one of the run's clusters, is one of three words in a row that the run has, or looks like
/// a key.
Quotations find_quotations(Connection& database, RowId run);

void erase_quotations(Connection& database, const Quotations& quotations);

}  // namespace faultline
