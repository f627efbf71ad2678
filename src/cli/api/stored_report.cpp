#include "cli/api/stored_report.h"

#include "base/json.h"
#include "base/text.h"

namespace faultline::cli::api {
namespace {

std::uint64_t count_or_zero(Json json, std::string_view pointer) {
  return number_at(json, pointer).value_or(0);
}

std::uint64_t id_or_zero(Json json, std::string_view pointer) {
  return parse_id(text_at(json, pointer)).value_or(0);
}

bool is_true_at(Json json, std::string_view pointer) {
  bool is_true = false;
  return json.at_pointer(pointer).get(is_true) == simdjson::SUCCESS && is_true;
}

Failure failure_from(Json json) {
  Failure failure;
  failure.test = text_at(json, "/test");
  failure.kind = kind_named(text_at(json, "/kind")).value_or(Kind::other);
  failure.line = count_or_zero(json, "/line");
  failure.message.text = text_at(json, "/message");
  failure.message.location = text_at(json, "/location");
  for (const Json frame : items_at(json, "/frames")) {
    extend(failure.message.frames, "\n", text_at(frame, ""));
  }
  failure.step = text_at(json, "/step");
  failure.scope = text_at(json, "/scope");
  failure.rerun = text_at(json, "/rerun");
  failure.hint = text_at(json, "/hint");
  failure.confidence = confidence_named(text_at(json, "/confidence")).value_or(Confidence::low);
  failure.flaky = is_true_at(json, "/flaky");
  failure.inferred = is_true_at(json, "/inferred");
  failure.cluster = id_or_zero(json, "/cluster");
  failure.problem = id_or_zero(json, "/problem");
  return failure;
}

Problem problem_from(Json json) {
  Problem problem{.id = id_or_zero(json, "/id"),
                  .title = std::string(text_at(json, "/title")),
                  .failures = count_or_zero(json, "/failures"),
                  .place = std::string(text_at(json, "/place"))};
  for (const Json id : items_at(json, "/clusters")) problem.clusters.push_back(id_or_zero(id, ""));
  for (const Json reason : items_at(json, "/reasons")) {
    problem.reasons.emplace_back(text_at(reason, ""));
  }
  return problem;
}

/// All but the failures.
LogReport report_from(Json json) {
  LogReport report;
  report.file = text_at(json, "/file");
  report.outcome = outcome_named(text_at(json, "/outcome")).value_or(Outcome::unknown);
  report.lines = count_or_zero(json, "/lines");
  if (json["reported"].is_object()) {
    report.reported = Totals{.passed = count_or_zero(json, "/reported/passed"),
                             .failed = count_or_zero(json, "/reported/failed"),
                             .errors = count_or_zero(json, "/reported/errors"),
                             .skipped = count_or_zero(json, "/reported/skipped")};
  }
  if (json["build"].is_object()) {
    report.build = Build{.software = std::string(text_at(json, "/build/software")),
                         .version = std::string(text_at(json, "/build/version")),
                         .failed_command = std::string(text_at(json, "/build/failed_command"))};
  }
  report.unshown = count_or_zero(json, "/unshown");
  for (const Json stop : items_at(json, "/early_stops")) {
    report.early_stops.push_back({.line = count_or_zero(stop, "/line"),
                                  .planned = count_or_zero(stop, "/planned"),
                                  .not_run = count_or_zero(stop, "/not_run")});
  }
  // The answer does not name this reason for being partial, but it is the only other one.
  report.ends_early = is_true_at(json, "/partial") && !report.partial();
  return report;
}

}  // namespace

StoredReport decode_stored_report(const std::string& body) {
  simdjson::dom::parser parser;
  const Json json = parser.parse(body);
  StoredReport stored{.report = report_from(json), .failure_count = json["failure_count"]};
  LogReport& report = stored.report;
  for (const Json item : items_at(json, "/failures")) report.failures.push_back(failure_from(item));
  if (json["cause"].is_object()) {
    const Failure cause = failure_from(json["cause"]);
    report.cause = std::ranges::find(report.failures, cause) - report.failures.begin();
    if (report.cause == report.failures.size()) report.failures.push_back(cause);
  }
  for (const Json item : items_at(json, "/alternatives")) {
    report.candidates.push_back({.failure = failure_from(item), .score = 1});
  }
  for (const Json item : items_at(json, "/problems")) stored.problems.push_back(problem_from(item));
  return stored;
}

std::vector<StoredFailure> decode_examples(const std::string& body) {
  simdjson::dom::parser parser;
  std::vector<StoredFailure> examples;
  for (const Json item : items_at(parser.parse(body), "/examples")) {
    examples.push_back({count_or_zero(item, "/run"), failure_from(item)});
  }
  return examples;
}

}  // namespace faultline::cli::api
