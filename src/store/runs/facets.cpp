#include "store/runs/facets.h"

namespace faultline {

Facets load_facets(Connection& database, RowId project) {
  constexpr int runs_sampled = 2000;
  constexpr std::string_view sql = R"(
      SELECT id, iif(pr IS NULL, branch, ''), job, platform FROM runs
      WHERE project_id = ? ORDER BY at DESC LIMIT ?)";
  Facets facets;
  RowId newest = 0;
  for (Rows row = database.query(sql, {project, runs_sampled}); row.next();) {
    if (const RowId id = row.integer(); newest == 0) newest = id;
    for (auto* values : {&facets.branches, &facets.jobs, &facets.platforms}) {
      if (const std::string_view value = row.bytes(); !value.empty()) values->emplace(value);
    }
  }
  facets.is_example =
      database.integer("SELECT 1 FROM run_labels WHERE run_id = ? AND label = 'example'", {newest})
          .has_value();
  facets.has_toolchains =
      database
          .integer("SELECT 1 FROM run_labels WHERE run_id = ? AND label GLOB 'toolchain:*'",
                   {newest})
          .has_value();
  return facets;
}

}  // namespace faultline
