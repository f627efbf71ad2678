#include <array>

#include "http/json_values.h"
#include "http/route.h"
#include "service/cluster_history.h"

namespace faultline::http {
namespace {

constexpr std::size_t examples_per_page = 20;

using AllNotes = std::map<std::uint64_t, ClusterNotes>;

ClusterNotes notes_on(const StoredCluster& stored, const AllNotes& all) {
  const auto found = all.find(stored.cluster.id);
  return found == all.end() ? ClusterNotes{} : found->second;
}

object noted_cluster_json(const StoredCluster& stored, const ClusterNotes& notes) {
  return merged(cluster_json(stored.cluster),
                {{"title", notes.title.empty() ? stored.cluster.title : notes.title},
                 {"project", stored.project},
                 {"note", or_null(notes.note)},
                 {"link", or_null(notes.link)},
                 {"resolved_at", or_null(notes.resolved_at)}});
}

Response get_clusters(const Call& call) {
  const Store::Snapshot snapshot = call.service.store().read();
  const AllNotes notes = load_cluster_notes(*snapshot);
  return ok(document(page_json(list_clusters(*snapshot, call.query.run_filter(), call.query.page()),
                               [&](const StoredCluster& stored) {
                                 return noted_cluster_json(stored, notes_on(stored, notes));
                               })));
}

Response get_cluster(const Call& call) {
  const Store::Snapshot snapshot = call.service.store().read();
  const StoredCluster found = load_cluster(*snapshot, call.cluster_id());
  const auto examples =
      load_cluster_failures(*snapshot, found.row, call.query.page(examples_per_page));
  object json = noted_cluster_json(found, notes_on(found, load_cluster_notes(*snapshot)));
  json["days"] = list_of(load_daily_counts(*snapshot, found.row), [](const DailyCount& count) {
    return object{{"day", before(format_time(count.day), "T")}, {"failures", count.failures}};
  });
  json["examples"] = list_of(examples.items, [](const RunFailure& example) {
    return merged({{"run", example.run}}, failure_json(example.failure));
  });
  json["next"] = or_null(examples.next);
  Response response = ok(document(json));
  if (found.cluster.id != call.cluster_id()) {
    response.status = 307;  // not for good, since a merge may be undone
    response.headers.emplace_back(
        "Location", make_target(format_id(found.cluster.id), call.query.parameters()));
  }
  return response;
}

object signature_example_json(const SignatureExample& example) {
  return {{"id", format_id(example.signature)}, {"title", example.title}};
}

Response get_cluster_history(const Call& call) {
  const auto trait_json = [](const SharedTrait& trait) {
    return object{{"kind", trait.kind},
                  {"value", trait.value},
                  {"failures_with", trait.failures_with},
                  {"failures", trait.failures},
                  {"passes_with", trait.passes_with},
                  {"passes", trait.passes}};
  };
  const Store::Snapshot snapshot = call.service.store().read();
  const StoredCluster found = load_cluster(*snapshot, call.cluster_id());
  const ClusterNotes notes = notes_on(found, load_cluster_notes(*snapshot));
  const ClusterHistory history =
      trace_cluster(*snapshot, found, notes.resolved_at, call.service.policy());
  return ok(document(
      merged(noted_cluster_json(found, notes),
             {{"first_seen", or_null(history.first_seen)},
              {"last_seen", or_null(history.last_seen)},
              {"last_good", or_null(history.last_good)},
              {"first_bad", or_null(history.first_bad)},
              {"came_back", history.came_back},
              {"signatures", list_of(load_signatures(*snapshot, found.row, call.query.page().limit),
                                     signature_example_json)},
              {"shared", list_of(history.traits, trait_json)}})));
}

object decision_json(const Decision& decision) {
  return {{"id", decision.id},
          {"project", decision.project},
          {"cluster", format_id(decision.cluster)},
          {"action", name_of(decision.action)},
          {"value", or_null(decision.value)},
          {"made", stamp_json(decision.made)},
          {"undone", stamp_json(decision.undone)}};
}

Response post_decision(const Call& call) {
  Decision decision{.action = action_named(call.query.text("action")),
                    .cluster = call.cluster_id(),
                    .made = call.stamp()};
  decision.value = decision.action == Decision::Action::link ? call.query.link("value")
                                                             : call.query.text("value");
  return {.status = 201, .body = document(decision_json(call.service.decide(decision)))};
}

Response get_decisions(const Call& call) {
  return ok(
      document(page_json(list_decisions(*call.service.store().read(), call.query.text("project"),
                                        call.query.cluster("cluster"), call.query.page()),
                         decision_json)));
}

Response delete_decision(const Call& call) {
  return ok(document(decision_json(call.service.undo(call.row_id("decision"), call.stamp()))));
}

std::string describe_job(const ReclusterStatus& status) {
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
                   {"causes_changed", status.causes_changed}});
}

Response post_recluster(const Call& call) {
  const std::string backend = call.query.text("backend");
  const ReclusterOptions options{backend_named(backend.empty() ? "auto" : backend),
                                 call.query.flag("dry_run")};
  return {.status = 202, .body = describe_job(call.service.recluster_job().start(options))};
}

Response get_recluster(const Call& call) {
  return ok(describe_job(call.service.recluster_job().status()));
}

}  // namespace

std::span<const Route> cluster_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/clusters", list_filters, get_clusters},
      {"GET", "/api/v1/clusters/{}", "project limit cursor", get_cluster},
      {"GET", "/api/v1/clusters/{}/history", "project limit", get_cluster_history},
      {"POST", "/api/v1/clusters/{}/decisions", "project action value by", post_decision},
      {"GET", "/api/v1/decisions", "project cluster limit cursor", get_decisions},
      {"DELETE", "/api/v1/decisions/{}", "project by", delete_decision},
      {"POST", "/api/v1/recluster", "project backend dry_run", post_recluster},
      {"GET", "/api/v1/recluster", "", get_recluster},
  });
  return routes;
}

}  // namespace faultline::http
