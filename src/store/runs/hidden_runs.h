// The runs that are half stored or half removed. Readers do not see them; the writer does.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// A row of the hidden_runs table, which explains the fields.
struct HiddenRun {
  enum class Reason : std::uint8_t { storing, erased, expired };

  RowId id = 0;
  Reason reason = Reason::storing;
  std::optional<std::int64_t> day;
  std::optional<RowId> first_new_message;
  std::optional<RowId> first_new_test;
  std::optional<RowId> first_remaining_part;
};

void hide_run(Connection& database, const HiddenRun& run);
/// Returns the hidden runs in order of id.
std::vector<HiddenRun> load_hidden_runs(Connection& database);
bool is_hidden_run(Connection& database, RowId run);
/// Makes the runs that were being stored visible, all at once.
void publish_hidden_runs(Connection& database);

/// Throws Error if a run is hidden. Call it before working out clusters' sizes from their counts,
/// which may include only some of such a run's failures.
void require_no_hidden_runs(Connection& database);

}  // namespace faultline
