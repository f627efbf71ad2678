#include "store/history/flake_changes.h"

#include <map>
#include <set>
#include <utility>

#include "store/history/flakes.h"
#include "store/runs/hidden_runs.h"

namespace faultline {

void FlakeChanges::compare(Connection& database, std::span<const JobRun> runs,
                           std::span<const Flake> flakes) {
  std::set<RowId> hidden_runs;
  std::map<std::pair<RowId, std::int64_t>, Flake> stored;  // by run and ordinal
  for (const JobRun& run : runs) {
    if (is_hidden_run(database, run.id)) hidden_runs.insert(run.id);
    for (Rows row = database.query(
             "SELECT ordinal, test_id, passed_run_id FROM flakes WHERE run_id = ?", {run.id});
         row.next();) {
      const Flake flake{run.id, row.integer(), row.integer(), row.integer()};
      stored.emplace(std::pair(flake.run, flake.ordinal), flake);
    }
  }
  for (const Flake& flake : flakes) {
    const auto former = stored.find({flake.run, flake.ordinal});
    if (former == stored.end()) {
      const bool is_hidden =
          hidden_runs.contains(flake.run) || hidden_runs.contains(flake.passed_run);
      (is_hidden ? hidden_ : added_).push_back(flake);
    } else if (former->second.passed_run == flake.passed_run) {
      stored.erase(former);
    } else {
      added_.push_back(flake);
    }
  }
  for (const auto& [failure, flake] : stored) removed_.push_back(flake);
}

void FlakeChanges::write(Steps& steps) const {
  Connection& database = steps.database();
  steps.for_each_range(hidden_.size(), [&](std::size_t begin, std::size_t end) {
    save_flakes(database, {}, std::span(hidden_).subspan(begin, end - begin));
  });
  for (const Flake& flake : removed_) {
    database.execute("DELETE FROM flakes WHERE run_id = ? AND ordinal = ?",
                     {flake.run, flake.ordinal});
  }
  save_flakes(database, {}, added_);
}

}  // namespace faultline
