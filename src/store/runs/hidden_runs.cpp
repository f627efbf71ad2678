#include "store/runs/hidden_runs.h"

#include <algorithm>
#include <array>

#include "faultline/error.h"
#include "store/db/hidden_run_filter.h"

namespace faultline {
namespace {

constexpr std::array<std::string_view, 3> hiding_reasons{"storing", "erased", "expired"};

HiddenRun::Reason hiding_reason_named(std::string_view name) {
  return HiddenRun::Reason(std::ranges::find(hiding_reasons, name) - hiding_reasons.begin());
}

}  // namespace

void hide_run(Connection& database, const HiddenRun& run) {
  database.insert_row("hidden_runs", {{"id", run.id},
                                      {"reason", hiding_reasons.at(std::size_t(run.reason))},
                                      {"day", run.day},
                                      {"first_new_message", run.first_new_message},
                                      {"first_new_test", run.first_new_test},
                                      {"first_remaining_part", run.first_remaining_part}});
}

std::vector<HiddenRun> load_hidden_runs(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT id, reason, day, first_new_message, first_new_test, first_remaining_part
      FROM hidden_runs ORDER BY id)";
  std::vector<HiddenRun> runs;
  for (Rows row = database.query(sql); row.next();) {
    runs.push_back({row.integer(), hiding_reason_named(row.bytes()), row.optional_integer(),
                    row.optional_integer(), row.optional_integer(), row.optional_integer()});
  }
  return runs;
}

bool is_hidden_run(Connection& database, RowId run) {
  return database.integer("SELECT 1 FROM hidden_runs WHERE id = ?", {run}).has_value();
}

void publish_hidden_runs(Connection& database) {
  database.execute("DELETE FROM hidden_runs");
  database.execute("DELETE FROM hidden_sizes");
}

void require_no_hidden_runs(Connection& database) {
  if (!has_hidden_runs(database)) return;
  throw Error(Error::Code::unavailable,
              "a run is only half removed, since a write failed; `faultline prune` finishes that");
}

}  // namespace faultline
