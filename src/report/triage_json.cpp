#include "report/triage_json.h"

#include "base/text.h"
#include "model/alternatives.h"
#include "report/json_values.h"
#include "report/ownership_text.h"

namespace faultline {

object failure_json(const Failure& failure) {
  return {{"test", or_null(failure.test)},
          {"kind", name_of(failure.kind)},
          {"line", failure.line},
          {"message", failure.message.cut ? failure.message.text + "..." : failure.message.text},
          {"location", or_null(failure.message.location)},
          {"frames", list_of(split(failure.message.frames, "\n"))},
          {"step", or_null(failure.step)},
          {"scope", or_null(failure.scope)},
          {"confidence", name_of(failure.confidence)},
          {"duration_ms", or_null(failure.duration)},
          {"rerun", or_null(failure.rerun)},
          {"hint", or_null(failure.hint)},
          {"flaky", failure.flaky},
          {"signature", id_or_null(failure.signature)},
          {"cluster", id_or_null(failure.cluster)},
          {"problem", id_or_null(failure.problem)},
          {"inferred", failure.inferred}};
}

object signature_json(const Explanation& explanation) {
  const auto part_json = [](const SignatureTrace::Part& part) {
    return object{{"text", part.original}, {"mask", or_null(part.mask)}};
  };
  const Signature& signature = explanation.signature;
  return {{"id", id_or_null(signature.id)},
          {"version", signature_version},
          {"text", signature.text},
          {"site", list_of(split(signature.site, "\n"))},
          {"parts", list_of(explanation.trace.parts, part_json)},
          {"notes", list_of(explanation.trace.notes)}};
}

object cluster_json(const Cluster& cluster) {
  return {{"id", format_id(cluster.id)},
          {"title", cluster.title},
          {"failures", cluster.failures},
          {"inferred", cluster.inferred}};
}

object problem_json(const Problem& problem) {
  return {{"id", id_or_null(problem.id)},    {"title", problem.title},
          {"failures", problem.failures},    {"clusters", list_of(problem.clusters, format_id)},
          {"place", or_null(problem.place)}, {"reasons", list_of(problem.reasons)}};
}

value ownership_json(const Ownership& ownership) {
  if (ownership.evidence.empty()) return {};
  return object{{"owners", list_of(ownership.owners)},
                {"assigned", ownership.is_assigned},
                {"evidence", ownership.evidence}};
}

object log_json(const LogReport& log, const Failure* cause) {
  const auto stop_json = [](const EarlyStop& stop) {
    const auto if_known = [&](std::uint64_t count) {
      return stop.planned == 0 ? value() : value(count);
    };
    return object{{"scope", or_null(stop.scope)},
                  {"line", stop.line},
                  {"failure_line", stop.failure_line == 0 ? value() : value(stop.failure_line)},
                  {"planned", if_known(stop.planned)},
                  {"not_run", if_known(stop.not_run)}};
  };
  value reported;
  if (const auto& totals = log.reported) {
    reported = {{"passed", totals->passed},
                {"failed", totals->failed},
                {"errors", totals->errors},
                {"skipped", totals->skipped}};
  }
  value build;
  if (log.build) {
    build = {{"software", or_null(log.build->software)},
             {"version", or_null(log.build->version)},
             {"failed_command", or_null(log.build->failed_command)}};
  }
  return {{"file", or_null(log.file)},
          {"outcome", name_of(log.outcome)},
          {"formats", list_of(log.formats)},
          {"lines", log.lines},
          {"reported", reported},
          {"partial", log.partial()},
          {"unshown", log.unshown},
          {"early_stops", list_of(log.early_stops, stop_json)},
          {"build", build},
          {"cause", cause == nullptr ? value() : value(failure_json(*cause))}};
}

object judgement_json(const Judgement& judgement) {
  return {{"verdict", name_of(judgement.verdict)},
          {"evidence", object{{"sentence", judgement.sentence},
                              {"runs", array(judgement.runs.begin(), judgement.runs.end())}}}};
}

value stamp_json(const std::optional<Stamp>& stamp) {
  if (!stamp) return {};
  return object{{"by", stamp->author}, {"at", format_time(stamp->at)}};
}

std::string to_json(std::span<const LogReport> logs, std::span<const Cluster> clusters,
                    std::span<const Problem> problems, const ProblemOwners& owners) {
  const auto owned_problem_json = [&](const Problem& problem) {
    object json = problem_json(problem);
    json["ownership"] = ownership_json(owners_of(owners, problem.id));
    return json;
  };
  // One failure at a time, since a tree of them all would be many times the size of the text.
  std::string text = R"({"logs":[)";
  for (const LogReport& log : logs) {
    if (&log != logs.data()) text += ',';
    const Failure* const cause = log.cause ? &log.failures.at(*log.cause) : nullptr;
    object json = log_json(log, cause);
    json["alternatives"] =
        cause == nullptr ? array() : list_of(alternatives_to(*cause, log), failure_json);
    text += boost::json::serialize(json);
    text.back() = ',';
    text += R"("failures":[)";
    for (const Failure& failure : log.failures) {
      if (&failure != log.failures.data()) text += ',';
      text += boost::json::serialize(failure_json(failure));
    }
    text += "]}";
  }
  return text + R"(],"clusters":)" + boost::json::serialize(list_of(clusters, cluster_json)) +
         R"(,"problems":)" + boost::json::serialize(list_of(problems, owned_problem_json)) + "}\n";
}

std::string to_json(const Explanation& explanation) {
  const auto choice_json = [](const Explanation::Choice& choice) {
    return merged({{"reason", choice.reason}}, failure_json(choice.failure));
  };
  return document(
      {{"choices", list_of(explanation.choices, choice_json)},
       {"failure", explanation.subject ? value(failure_json(*explanation.subject)) : value()},
       {"signature", explanation.subject ? value(signature_json(explanation)) : value()}});
}

std::string to_json(const Comparison& comparison) {
  const auto list = [](const std::vector<const Failure*>& failures) {
    return list_of(failures, [](const Failure* failure) { return failure_json(*failure); });
  };
  return document({{"new", list(comparison.added)},
                   {"fixed", list(comparison.fixed)},
                   {"unchanged", list(comparison.unchanged)},
                   {"not_run", list(comparison.not_run)}});
}

}  // namespace faultline
