#include <array>
#include <span>
#include <unordered_set>

#include "cluster/problems.h"
#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/long_lists.h"
#include "http/server/route.h"
#include "report/check_markdown.h"
#include "report/judged_problems.h"
#include "report/triage_json.h"
#include "service/history/run_detail.h"
#include "service/history/stored_suspects.h"
#include "service/ingest/field_secrets.h"
#include "service/owners/owner_finder.h"
#include "store/runs/failures.h"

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

/// A problem with those of its groups that an answer lists.
struct ListedProblem {
  const JudgedProblem* judged;
  std::span<const Gate::Group* const> groups;
  /// The cursor of the problem's other groups; absent if there are none.
  std::optional<Cursor> next;
};

object judged_problem_json(const ListedProblem& listed) {
  const JudgedProblem& judged = *listed.judged;
  object verdicts;
  for (const Gate::Group* group : judged.groups) {
    value& count = verdicts[name_of(group->judgement.verdict)];
    count = group->failures + (count.is_null() ? 0 : count.as_uint64());
  }
  return merged(problem_json(judged.problem), {{"verdict", name_of(judged.verdict())},
                                               {"verdicts", verdicts},
                                               {"group_count", judged.groups.size()},
                                               {"next", or_null(listed.next)}});
}

ListedProblem list_groups(const JudgedProblem& judged, const PageRequest& request) {
  Pager pager(request);
  const auto groups = pager.page_of(judged.groups);
  return {&judged, groups, pager.next()};
}

/// Returns a page of the problems, each with its first groups, or with `problem` a page of that
/// one's groups. With neither parameter, it returns every group of every problem.
Page<ListedProblem> list_problems(const std::vector<JudgedProblem>& problems, const Query& query) {
  constexpr std::size_t groups_per_problem = 20;
  if (const std::string id = query.text("problem"); !id.empty()) {
    const auto found = std::ranges::find(
        problems, id, [](const JudgedProblem& judged) { return format_id(judged.problem.id); });
    if (found == problems.end()) {
      throw Error(Error::Code::not_found, "the checked runs have no problem " + id);
    }
    const ListedProblem listed = list_groups(*found, query.page());
    return {{listed}, listed.next};
  }
  const PageRequest request = query.page(whole_list);
  const PageRequest groups{request.limit == whole_list ? whole_list : groups_per_problem};
  Pager pager(request);
  Page<ListedProblem> page;
  for (const JudgedProblem& judged : pager.page_of(problems)) {
    page.items.push_back(list_groups(judged, groups));
  }
  page.next = pager.next();
  return page;
}

/// Returns the groups that the problems list, in the gate's order.
std::vector<const Gate::Group*> groups_of(std::span<const ListedProblem> problems,
                                          const Gate& gate) {
  std::unordered_set<const Gate::Group*> listed;
  for (const ListedProblem& problem : problems) {
    listed.insert(problem.groups.begin(), problem.groups.end());
  }
  std::vector<const Gate::Group*> groups = gate.groups();
  std::erase_if(groups, [&](const Gate::Group* group) { return !listed.contains(group); });
  return groups;
}

CheckRequest check_request_of(const Call& call) {
  return {call.query.positives("run"),
          with_secrets_masked(call.query.run_filter(), call.service.rules())};
}

Response get_check(const Call& call) {
  const CheckRequest request = check_request_of(call);
  call.service.update_evidence(request);
  const Store::Snapshot snapshot = call.read();
  const auto [subject, gate, problems] = call.service.check(*snapshot, request);
  auto notes = load_cluster_notes(*snapshot);
  OwnerFinder owners(*snapshot, call.service.owners());
  const auto ownership_of = [&](const Problem& problem) {
    return owners.of_problem(problem.clusters);
  };
  const auto owned_problem_json = [&](const ListedProblem& listed) {
    return merged(judged_problem_json(listed),
                  {{"ownership", ownership_json(ownership_of(listed.judged->problem))}});
  };
  const CommentParts parts{.changed_files = find_changed_files(*snapshot, gate),
                           .owners_of = ownership_of};
  const ProblemIds ids(problems);
  const auto placed_group_json = [&](const Gate::Group* group) {
    const std::uint64_t cluster = group->examples.front().failure.cluster;
    return merged(group_json(*group, ids.of(cluster)),
                  {{"given_title", or_null(notes[cluster].title)},
                   {"changed_files", list_of(parts.changed_files_of(*group))}});
  };
  const std::string markdown = to_markdown(gate, problems, parts);
  const std::vector<JudgedProblem> judged = arrange_by_problem(gate, problems);
  std::size_t failure_count = 0;
  for (const JudgedProblem& each : judged) failure_count += each.problem.failures;
  const Page<ListedProblem> page = list_problems(judged, call.query);
  DocumentWriter answer(
      {{"result", name_of(gate.result())},
       {"summary", gate.summary()},
       {"commit", or_null(subject.commit)},
       {"runs", list_of(subject.runs, [](const CountedRun& run) { return run.id; })},
       {"doubts", list_of(gate.doubts())},
       {"notes", list_of(gate.notes())},
       {"markdown", markdown},
       {"failure_count", failure_count},
       {"problem_count", judged.size()},
       {"next", or_null(page.next)}});
  answer.add_list("problems", page.items, owned_problem_json);
  answer.add_list("groups", groups_of(page.items, gate), placed_group_json);
  return ok(std::move(answer).finish());
}

/// Lists all the failures of one group of a check, where `get_check` gives a few examples.
Response get_group_failures(const Call& call) {
  const CheckRequest request = check_request_of(call);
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
  const Comparison comparison = compare(reports.older, reports.newer);
  Pager pager(call.query.page(whole_list));
  object counts;
  std::vector<std::pair<std::string_view, std::span<const Failure* const>>> pages;
  for (const auto& [name, failures] :
       {std::pair("new", &comparison.added), std::pair("fixed", &comparison.fixed),
        std::pair("unchanged", &comparison.unchanged), std::pair("not_run", &comparison.not_run)}) {
    counts[name] = failures->size();
    pages.emplace_back(name, pager.page_of(*failures));
  }
  DocumentWriter answer({{"counts", counts}, {"next", or_null(pager.next())}});
  for (const auto& [name, failures] : pages) {
    answer.add_list(name, failures, [](const Failure* failure) { return failure_json(*failure); });
  }
  return ok(std::move(answer).finish());
}

}  // namespace

std::span<const Route> check_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/check", Permission::read_or_ingest, by_runs_in("run"),
       "project run commit pr job platform problem limit cursor", get_check},
      {"GET", "/api/v1/check/failures", Permission::read_or_ingest, by_runs_in("run"),
       "project run commit pr job platform cluster verdict limit cursor", get_group_failures},
      {"GET", "/api/v1/compare", Permission::read, by_runs_in("old new"),
       "project old new limit cursor", get_comparison},
  });
  return routes;
}

}  // namespace faultline::http
