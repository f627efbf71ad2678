#include <array>

#include "cluster/problems.h"
#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "report/check_markdown.h"
#include "report/judged_problems.h"
#include "report/triage_json.h"
#include "service/history/run_detail.h"
#include "store/runs/failures.h"
#include "service/ingest/field_secrets.h"

namespace faultline::http {
namespace {

object group_json(const Gate::Group& group, std::uint64_t problem) {
  const auto example_json = [&](const Gate::Group::Example& example) {
    return merged(
        {{"run", example.run}, {"job", or_null(example.job)}, {"needs_scope", example.needs_scope}},
        merged(failure_json(example.failure), {{"problem", id_or_null(problem)}}));
  };
  return merged(judgement_json(group.judgement),
                {{"cluster", id_or_null(group.examples.front().failure.cluster)},
                 {"problem", id_or_null(problem)},
                 {"title", group.title()},
                 {"failures", group.failures},
                 {"examples", list_of(group.examples, example_json)}});
}

object judged_problem_json(const JudgedProblem& judged) {
  object verdicts;
  for (const Gate::Group* group : judged.groups) {
    value& count = verdicts[name_of(group->judgement.verdict)];
    count = group->failures + (count.is_null() ? 0 : count.as_uint64());
  }
  return merged(problem_json(judged.problem),
                {{"verdict", name_of(judged.verdict())}, {"verdicts", verdicts}});
}

Response get_check(const Call& call) {
  const CheckRequest request{call.query.positives("run"),
                             with_secrets_masked(call.query.run_filter(), call.service.rules())};
  call.service.update_evidence(request);
  const auto [subject, gate, problems] = call.service.check(*call.read(), request);
  auto notes = load_cluster_notes(*call.read());
  const ProblemIds ids(problems);
  const auto placed_group_json = [&](const Gate::Group* group) {
    const std::uint64_t cluster = group->examples.front().failure.cluster;
    return merged(group_json(*group, ids.of(cluster)),
                  {{"given_title", or_null(notes[cluster].title)}});
  };
  return ok(
      document({{"result", name_of(gate.result())},
                {"summary", gate.summary()},
                {"commit", or_null(subject.commit)},
                {"runs", list_of(subject.runs, [](const CountedRun& run) { return run.id; })},
                {"doubts", list_of(gate.doubts())},
                {"notes", list_of(gate.notes())},
                {"problems", list_of(arrange_by_problem(gate, problems), judged_problem_json)},
                {"groups", list_of(gate.groups(), placed_group_json)},
                {"markdown", to_markdown(gate, problems)}}));
}

/// Lists all the failures of one group of a check, where `get_check` gives a few examples.
Response get_group_failures(const Call& call) {
  const CheckRequest request{call.query.positives("run"), call.query.run_filter()};
  const std::string verdict = call.query.required("verdict");
  const std::uint64_t cluster = call.cluster_in("cluster");
  call.service.update_evidence(request);
  const Store::Snapshot snapshot = call.read();
  const Check check = call.service.check(*snapshot, request);
  const auto member_json = [&](const Gate::Group::Member& member) {
    const auto failure = load_failure(*snapshot, member.run, std::int64_t(member.ordinal));
    return merged({{"run", member.run},
                   {"job", or_null(load_heading(*snapshot, member.run).fields.job)},
                   {"needs_scope", member.needs_scope}},
                  failure_json(failure.value()));
  };
  for (const Gate::Group* group : check.gate.groups()) {
    if (name_of(group->judgement.verdict) == verdict &&
        group->examples.front().failure.cluster == cluster) {
      return ok(
          document(page_json(page_by_position(group->members, call.query.page()), member_json)));
    }
  }
  throw Error(Error::Code::not_found, "the check has no failure with that cluster and verdict");
}

Response get_comparison(const Call& call) {
  const auto older = call.query.positive("old");
  const auto newer = call.query.positive("new");
  if (!older || !newer) {
    throw Error(Error::Code::invalid, "'old' and 'new' must each be the id of a run");
  }
  call.service.update_runs(std::array{*older, *newer});
  const ReportPair reports = load_reports_to_compare(*call.read(), *older, *newer);
  return ok(to_json(compare(reports.older, reports.newer)));
}

}  // namespace

std::span<const Route> check_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/check", Permission::read_or_ingest, by_runs_in("run"),
       "project run commit pr job platform", get_check},
      {"GET", "/api/v1/check/failures", Permission::read_or_ingest, by_runs_in("run"),
       "project run commit pr job platform cluster verdict limit cursor", get_group_failures},
      {"GET", "/api/v1/compare", Permission::read, by_runs_in("old new"), "project old new",
       get_comparison},
  });
  return routes;
}

}  // namespace faultline::http
