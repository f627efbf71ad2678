#include "service/history/run_detail.h"

#include "cluster/problems.h"
#include "faultline/error.h"
#include "model/alternatives.h"
#include "service/history/stored_problems.h"
#include "store/clusters/decisions.h"
#include "store/runs/failures.h"

namespace faultline {
namespace {

/// How many problems, and how many clusters, a run lists.
constexpr std::size_t max_listed_per_run = 100;

std::vector<Cluster> load_titled_clusters(Connection& database, RowId run) {
  auto notes = load_cluster_notes(database);
  std::vector<Cluster> clusters = load_run_clusters(database, run, max_listed_per_run);
  for (Cluster& cluster : clusters) {
    const std::string& title = notes[cluster.id].title;
    if (!title.empty()) cluster.title = title;
  }
  return clusters;
}

}  // namespace

RunDetail load_run_detail(ResultCache& cache, RowId id, const PageRequest& request) {
  Connection& database = cache.database();
  RunDetail detail{.run = load_run(database, id),
                   .problems = load_problems(database, {&id, 1}),
                   .clusters = load_titled_clusters(database, id)};
  const StoredRun& run = detail.run;
  Page<Failure> page = load_failures(database, id, request);

  // The cause is judged with the page, as its last item, so that trunk's history is read once.
  std::vector<NumberedFailure> numbered;
  numbered.reserve(page.items.size() + 1);
  std::size_t ordinal = request.after ? request.after->minor : 0;
  for (const Failure& failure : page.items) numbered.push_back({ordinal++, &failure});
  if (run.cause) numbered.push_back({*run.report.cause, &*run.cause});
  std::vector<Judgement> judgements = judge_failures(cache, run.heading, numbered);

  const ProblemIds ids(detail.problems);
  if (run.cause) {
    detail.cause = {*run.cause, judgements.back(), ids.of(run.cause->cluster)};
    if (is_uncertain(*run.cause)) {
      detail.alternatives = alternatives_to(*run.cause, load_candidates(database, id));
    }
  }
  detail.failures.next = page.next;
  detail.failures.items.reserve(page.items.size());
  for (std::size_t i = 0; i < page.items.size(); ++i) {
    const std::uint64_t problem = ids.of(page.items[i].cluster);
    detail.failures.items.push_back({std::move(page.items[i]), std::move(judgements[i]), problem});
  }
  detail.problems.resize(std::min(detail.problems.size(), max_listed_per_run));
  return detail;
}

ReportPair load_reports_to_compare(Connection& database, RowId older, RowId newer) {
  StoredRun old_run = load_whole_run(database, older);
  StoredRun new_run = load_whole_run(database, newer);
  if (old_run.heading.fields.project != new_run.heading.fields.project) {
    throw Error(Error::Code::conflict,
                "the runs are in different projects, which share no clusters");
  }
  new_run.report.results = load_named_results(database, newer);
  return {std::move(old_run.report), std::move(new_run.report)};
}

}  // namespace faultline
