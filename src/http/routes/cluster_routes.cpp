#include <array>
#include <functional>

#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/history/cluster_detail.h"
#include "service/history/cluster_history.h"
#include "service/history/overview.h"
#include "service/owners/owner_finder.h"
#include "service/search/message_search.h"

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

array days_json(const std::vector<DailyCount>& days) {
  return list_of(days, [](const DailyCount& count) {
    return object{{"day", before(format_time(count.day), "T")}, {"failures", count.failures}};
  });
}

/// The `limit` names with the most failures.
array commonest_json(const Reach::Counts& counts, std::size_t limit) {
  std::vector<std::pair<std::string_view, std::uint64_t>> names(counts.begin(), counts.end());
  std::ranges::stable_sort(names, std::greater{}, [](const auto& name) { return name.second; });
  names.resize(std::min(names.size(), limit));
  return list_of(names, [](const auto& name) {
    return object{{"name", name.first}, {"failures", name.second}};
  });
}

object reach_json(const Reach& reach, std::size_t names_listed) {
  return {{"failures", reach.failures},
          {"last_seen", or_null(reach.last_seen)},
          {"days", days_json(reach.days)},
          {"test_count", reach.tests.size()},
          {"tests", commonest_json(reach.tests, names_listed)},
          {"job_count", reach.jobs.size()},
          {"jobs", commonest_json(reach.jobs, names_listed)},
          {"sampled", reach.is_sample},
          {"days_sampled", reach.has_sampled_days},
          {"failures_sampled", reach.has_sampled_totals}};
}

Response cluster_page(Connection& database, const Page<StoredCluster>& page) {
  const AllNotes notes = load_cluster_notes(database);
  return ok(document(page_json(page, [&](const StoredCluster& stored) {
    return noted_cluster_json(stored, notes_on(stored, notes));
  })));
}

Response get_clusters(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  return cluster_page(*snapshot, list_clusters(*snapshot, call.run_filter(), call.query.page()));
}

object example_json(const ClusterDetail::Example& example) {
  return merged({{"run", example.run.id},
                 {"job", or_null(example.run.fields.job)},
                 {"commit", or_null(example.run.fields.commit)},
                 {"at", format_time(example.run.at)}},
                failure_json(example.failure));
}

Response get_cluster(const Call& call) {
  const std::uint64_t asked_for = call.cluster_id();
  const ClusterDetail detail =
      load_cluster_detail(*call.read(), asked_for, call.query.page(examples_per_page));
  object json = noted_cluster_json(detail.stored, detail.notes);
  json["days"] = days_json(detail.days);
  json["examples"] = list_of(detail.examples.items, example_json);
  json["next"] = or_null(detail.examples.next);
  Response response = ok(document(json));
  if (detail.stored.cluster.id != asked_for) {
    response.status = 307;  // a temporary redirect, since the merge may be undone
    response.headers.emplace_back(
        "Location", make_target(format_id(detail.stored.cluster.id), call.query.parameters()));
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
  const Store::Snapshot snapshot = call.read();
  const StoredCluster found = load_cluster(*snapshot, call.cluster_id());
  const ClusterNotes notes = notes_on(found, load_cluster_notes(*snapshot));
  const ClusterHistory history =
      trace_cluster(*snapshot, found, notes.resolved_at, call.service.policy());
  const Breakage breakage = history.breakage.value_or(Breakage{});
  const Ownership ownership =
      OwnerFinder(*snapshot, call.service.owners()).of_cluster(found.cluster.id);
  return ok(document(
      merged(noted_cluster_json(found, notes),
             {{"first_seen", or_null(history.first_seen)},
              {"last_seen", or_null(history.last_seen)},
              {"last_good", or_null(breakage.last_good)},
              {"first_bad", breakage.has_known_start ? value(breakage.failing_since) : value()},
              {"failing_since", or_null(breakage.failing_since)},
              {"commits_between", breakage.commits_between},
              {"still_failing", breakage.is_ongoing},
              {"came_back", history.came_back},
              {"ownership", ownership_json(ownership)},
              {"signatures", list_of(load_signatures(*snapshot, found.row, call.query.page().limit),
                                     signature_example_json)},
              {"shared", list_of(history.traits, trait_json)}})));
}

Response get_cluster_explanation(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const StoredCluster found = load_cluster(*snapshot, call.cluster_id());
  const Message message = load_title_message(*snapshot, found.row);
  const Reach reach = load_reach(*snapshot, found, {});
  return ok(document(merged({{"message", message.text},
                             {"location", or_null(message.location)},
                             {"signature", signature_json(call.service.explain(message))}},
                            reach_json(reach, call.query.page().limit))));
}

Response get_similar_clusters(const Call& call) {
  constexpr std::size_t default_limit = 20;
  const Store::Snapshot snapshot = call.read();
  const PageRequest request = call.query.page(default_limit);
  std::vector<StoredCluster> best =
      find_similar_clusters(*snapshot, call.service.wording_index(), call.service.rules(),
                            {.text = call.query.required("q"),
                             .project = call.query.text("project"),
                             .limit = items_needed(request),
                             .deadline = call.deadline});
  return cluster_page(*snapshot, page_by_position(std::move(best), request));
}

/// Encodes the rows of the overview's lists.
class OverviewJson {
 public:
  OverviewJson(Connection& database, OwnerFinder& owners)
      : notes_(load_cluster_notes(database)), owners_(&owners) {}

  object operator()(const ClusterWithReach& row) const {
    constexpr std::size_t names_listed = 3;
    object json = noted_cluster_json(row.cluster, notes_on(row.cluster, notes_));
    json["inferred"] = row.reach.inferred;
    json["ownership"] = ownership_json(owners_->of_cluster(row.cluster.cluster.id));
    return merged(std::move(json), reach_json(row.reach, names_listed));
  }

  object operator()(const BrokenCluster& row) const {
    return merged((*this)(static_cast<const ClusterWithReach&>(row)),
                  {{"standing_failures", row.standing_failures},
                   {"run", row.run},
                   {"commit", row.commit},
                   {"in_latest_run", row.is_in_latest_run}});
  }

  object operator()(const BrokenProblem& row) const {
    object json = problem_json(row.problem);
    json["ownership"] = ownership_json(owners_->of_problem(row.problem.clusters));
    json["first_clusters"] = list_of(row.first_clusters, std::cref(*this));
    return json;
  }

 private:
  AllNotes notes_;
  OwnerFinder* owners_;
};

/// The overview that the request's filters select. It must not outlive `owners`.
Overview overview_for(const Call& call, Connection& database, OwnerFinder& owners,
                      Overview::Counting counting) {
  const OwnerFilter filter(call.query.text("owner"));
  return {database, call.run_filter(), counting,
          [&owners, filter](std::span<const std::uint64_t> clusters) {
            return filter.selects_all() || filter.selects(owners.of_problem(clusters));
          }};
}

Response get_overview(const Call& call) {
  constexpr std::size_t default_limit = 10;
  const PageRequest request = call.query.page(default_limit);
  const Store::Snapshot snapshot = call.read();
  OwnerFinder owners(*snapshot, call.service.owners());
  const OverviewJson row_json(*snapshot, owners);
  Overview overview = overview_for(call, *snapshot, owners, Overview::Counting::bounded);
  const TrunkOverview trunk = overview.trunk(call.service.policy(), request.limit);
  return ok(document({{"trunk_runs", trunk.runs},
                      {"trunk_runs_failed", trunk.runs_failed},
                      {"trunk_runs_unfinished", trunk.runs_unfinished},
                      {"trunk_runs_behind", trunk.runs_behind},
                      {"unclustered_failures", trunk.unclustered_failures},
                      {"problems", list_of(trunk.problems, row_json)},
                      {"broken", list_of(trunk.clusters, row_json)},
                      {"new", list_of(overview.recent(request).items, row_json)},
                      {"largest", list_of(overview.largest(request).items, row_json)},
                      {"largest_sampled", overview.ranks_a_sample()}}));
}

Response get_trunk_problems(const Call& call) {
  const PageRequest request = call.query.page();
  const Store::Snapshot snapshot = call.read();
  OwnerFinder owners(*snapshot, call.service.owners());
  TrunkOverview trunk = overview_for(call, *snapshot, owners, Overview::Counting::exact)
                            .trunk(call.service.policy(), items_needed(request));
  return ok(document(page_json(page_by_position(std::move(trunk.problems), request),
                               OverviewJson(*snapshot, owners))));
}

template <Page<ClusterWithReach> (Overview::*List)(const PageRequest&)>
Response get_overview_list(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  OwnerFinder owners(*snapshot, call.service.owners());
  Overview overview = overview_for(call, *snapshot, owners, Overview::Counting::exact);
  return ok(
      document(page_json((overview.*List)(call.query.page()), OverviewJson(*snapshot, owners))));
}

constexpr std::string_view overview_list_filters =
    "project job branch platform label owner since until limit cursor";

}  // namespace

std::span<const Route> cluster_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/clusters", Permission::read, by_project, list_filters, get_clusters},
      {"GET", "/api/v1/clusters/{}", Permission::read, by_cluster_in_path, "project limit cursor",
       get_cluster},
      {"GET", "/api/v1/clusters/{}/history", Permission::read, by_cluster_in_path, "project limit",
       get_cluster_history},
      {"GET", "/api/v1/clusters/{}/explain", Permission::read, by_cluster_in_path, "project limit",
       get_cluster_explanation},
      {"GET", "/api/v1/similar", Permission::read, by_project, "project q limit cursor",
       get_similar_clusters},
      {"GET", "/api/v1/overview", Permission::read, by_project,
       "project job branch platform label owner since until limit", get_overview},
      {"GET", "/api/v1/overview/problems", Permission::read, by_project, overview_list_filters,
       get_trunk_problems},
      {"GET", "/api/v1/overview/new", Permission::read, by_project, overview_list_filters,
       get_overview_list<&Overview::recent>},
      {"GET", "/api/v1/overview/largest", Permission::read, by_project, overview_list_filters,
       get_overview_list<&Overview::largest>},
  });
  return routes;
}

}  // namespace faultline::http
