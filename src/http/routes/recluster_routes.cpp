#include <algorithm>
#include <array>
#include <vector>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "store/clusters/moves.h"

namespace faultline::http {
namespace {

/// The largest moves, without those from a cluster that has been deleted since.
array largest_moves_json(Connection& database, std::vector<ClusterMove> moves) {
  constexpr std::size_t max_listed = 100;
  array list;
  if (moves.empty()) return list;
  std::ranges::stable_sort(moves, std::greater{}, &ClusterMove::failures);
  auto notes = load_cluster_notes(database);
  const auto named_json = [&](std::uint64_t id, const MovedCluster& cluster) {
    const std::string& given = notes[id].title;
    return object{{"id", format_id(id)}, {"title", given.empty() ? cluster.title : given}};
  };
  for (const ClusterMove& move : moves) {
    const auto from = find_moved_cluster(database, move.from);
    const auto to = find_moved_cluster(database, move.to);
    if (!from || (move.to != 0 && !to)) continue;
    list.emplace_back(object{{"from", named_json(move.from, *from)},
                             {"to", to ? value(named_json(move.to, *to)) : value()},
                             {"failures", move.failures},
                             {"merged", from->is_merged}});
    if (list.size() == max_listed) break;
  }
  return list;
}

std::string describe_job(const Call& call, const ReclusterStatus& status) {
  std::uint64_t failures_moved = 0;
  for (const ClusterMove& move : status.moves) failures_moved += move.failures;
  constexpr std::array<std::string_view, 4> states{"never-run", "running", "done", "failed"};
  return document({{"state", states.at(std::size_t(status.state))},
                   {"dry_run", status.dry_run},
                   {"started_at", or_null(status.started_at)},
                   {"finished_at", or_null(status.finished_at)},
                   {"detail", or_null(status.detail)},
                   {"backend", or_null(status.backend)},
                   {"signatures", status.signatures},
                   {"clusters", status.clusters},
                   {"messages_signed_again", status.messages_signed_again},
                   {"signatures_moved", status.signatures_moved},
                   {"clusters_merged", status.clusters_merged},
                   {"clusters_created", status.clusters_created},
                   {"lines_sketched", status.lines_sketched},
                   {"causes_changed", status.causes_changed},
                   {"runs_read_again", status.runs_read_again},
                   {"failures_moved", failures_moved},
                   {"moves", largest_moves_json(*call.read(), status.moves)}});
}

Response post_recluster(const Call& call) {
  const std::string backend = call.query.text("backend");
  const ReclusterOptions options{backend_named(backend.empty() ? "auto" : backend),
                                 call.query.flag("dry_run"), call.query.flag("distributed")};
  return {.status = 202, .body = describe_job(call, call.service.start_reclustering(options))};
}

Response get_recluster(const Call& call) {
  return ok(describe_job(call, call.service.recluster_status()));
}

}  // namespace

std::span<const Route> recluster_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"POST", "/api/v1/recluster", Permission::admin, all_projects,
       "project backend dry_run distributed", post_recluster},
      {"GET", "/api/v1/recluster", Permission::read, all_projects, "", get_recluster},
  });
  return routes;
}

}  // namespace faultline::http
