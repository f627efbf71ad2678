#include "cli/api/answers.h"

#include "base/json.h"
#include "cli/api/owner_answers.h"

namespace faultline::cli::api {
namespace {

/// Specialised below for each type, before the types that contain it.
template <typename Value>
Value from_json(Json json);

// These take a key, and throw if the field is missing or has another type.

std::uint64_t count_at(Json object, const char* key) { return object[key]; }
bool bool_at(Json object, const char* key) { return object[key]; }

template <typename Item>
std::vector<Item> list_at(Json object, const char* key) {
  const simdjson::dom::array list = object[key];
  std::vector<Item> items;
  items.reserve(list.size());
  for (const Json item : list) items.push_back(from_json<Item>(item));
  return items;
}

// These accept a field that is missing or null, and then return an empty value.

std::string string_at(Json object, std::string_view pointer) {
  return std::string(text_at(object, pointer));
}

bool optional_bool_at(Json object, const char* key) {
  return object[key].is_bool() && bool_at(object, key);
}

std::optional<std::uint64_t> optional_count_at(Json object, const char* key) {
  return object[key].is_uint64() ? std::optional(count_at(object, key)) : std::nullopt;
}

template <typename Item>
std::vector<Item> optional_list_at(Json object, const char* key) {
  return object[key].is_array() ? list_at<Item>(object, key) : std::vector<Item>();
}

template <typename Item>
Page<Item> page_of(Json json) {
  return {.items = list_at<Item>(json, "items"), .has_more = !text_at(json, "/next").empty()};
}

template <>
std::string from_json(Json json) {
  return std::string(std::string_view(json));
}

template <>
std::uint64_t from_json(Json json) {
  return json;
}

template <>
RunId from_json(Json json) {
  return {count_at(json, "id")};
}

template <>
Run from_json(Json json) {
  return {.id = count_at(json, "id"),
          .file = string_at(json, "/file"),
          .outcome = string_at(json, "/outcome"),
          .failure_count = count_at(json, "failure_count"),
          .cause_message = string_at(json, "/cause/message")};
}

template <>
SkippedFile from_json(Json json) {
  return {string_at(json, "/file"), string_at(json, "/reason"), bool_at(json, "may_be_log")};
}

template <>
Upload from_json(Json json) {
  return {
      json["items"].is_array() ? list_at<Run>(json, "items") : std::vector{from_json<Run>(json)},
      optional_list_at<SkippedFile>(json, "skipped")};
}

template <>
CommitRange from_json(Json json) {
  return {string_at(json, "/base"), string_at(json, "/head"), bool_at(json, "pr")};
}

template <>
MissingDiffs from_json(Json json) {
  return {list_at<CommitRange>(json, "ranges")};
}

template <>
Suspects::Suspect from_json(Json json) {
  return {.commit = string_at(json, "/commit"),
          .author = string_at(json, "/author"),
          .subject = string_at(json, "/subject"),
          .evidence = list_at<std::string>(json, "evidence")};
}

template <>
Suspects from_json(Json json) {
  return {.project = string_at(json, "/project"),
          .last_good = string_at(json, "/last_good"),
          .first_bad = string_at(json, "/first_bad"),
          .commit_count = count_at(json, "commit_count"),
          .suspects = list_at<Suspects::Suspect>(json, "suspects"),
          .why_none = string_at(json, "/why_none"),
          .compare_url = string_at(json, "/compare_url"),
          .bisect = string_at(json, "/bisect"),
          .why_no_bisect = string_at(json, "/why_no_bisect")};
}

template <>
Check::Example from_json(Json json) {
  // A server of version 0.2.0 does not send this field.
  const bool needs_scope = optional_bool_at(json, "needs_scope");
  return {.test = string_at(json, "/test"),
          .line = count_at(json, "line"),
          .run = count_at(json, "run"),
          .scope = needs_scope ? std::optional(string_at(json, "/scope")) : std::nullopt};
}

template <>
Check::Heading from_json(Json json) {
  return {.verdict = string_at(json, "/verdict"),
          .title = string_at(json, "/title"),
          .failures = count_at(json, "failures")};
}

template <>
Check::Group from_json(Json json) {
  return {.heading = from_json<Check::Heading>(json),
          .problem_id = string_at(json, "/problem"),
          .evidence = string_at(json, "/evidence/sentence"),
          .evidence_runs = list_at<std::uint64_t>(json["evidence"], "runs"),
          .examples = list_at<Check::Example>(json, "examples"),
          .changed_files = optional_list_at<std::string>(json, "changed_files")};
}

template <>
Check::Problem from_json(Json json) {
  Check::Problem problem{.heading = from_json<Check::Heading>(json),
                         .id = string_at(json, "/id"),
                         .place = string_at(json, "/place"),
                         .reasons = list_at<std::string>(json, "reasons"),
                         .group_count = optional_count_at(json, "group_count"),
                         .ownership = ownership_in(json)};
  const simdjson::dom::object verdicts = json["verdicts"];
  problem.verdicts.reserve(verdicts.size());
  for (const auto [verdict, count] : verdicts) {
    problem.verdicts.push_back({std::string(verdict), count});
  }
  return problem;
}

template <>
Check from_json(Json json) {
  Check check{.result = string_at(json, "/result"),
              .summary = string_at(json, "/summary"),
              .markdown = string_at(json, "/markdown"),
              .doubts = optional_list_at<std::string>(json, "doubts"),
              .notes = optional_list_at<std::string>(json, "notes"),
              .groups = list_at<Check::Group>(json, "groups"),
              .problem_count = optional_count_at(json, "problem_count")};
  if (json["problems"].is_array()) check.problems = list_at<Check::Problem>(json, "problems");
  return check;
}

template <>
Cluster from_json(Json json) {
  return {.id = string_at(json, "/id"),
          .title = string_at(json, "/title"),
          .failures = count_at(json, "failures")};
}

template <>
ClusterHistory::Signature from_json(Json json) {
  return {.id = string_at(json, "/id"), .title = string_at(json, "/title")};
}

template <>
ClusterHistory::SharedTrait from_json(Json json) {
  return {.kind = string_at(json, "/kind"),
          .value = string_at(json, "/value"),
          .failures_with = count_at(json, "failures_with"),
          .failures = count_at(json, "failures"),
          .passes_with = count_at(json, "passes_with"),
          .passes = count_at(json, "passes")};
}

template <>
ClusterHistory from_json(Json json) {
  return {.cluster = from_json<Cluster>(json),
          .first_seen = string_at(json, "/first_seen"),
          .last_seen = string_at(json, "/last_seen"),
          .last_good = string_at(json, "/last_good"),
          .first_bad = string_at(json, "/first_bad"),
          .failing_since = string_at(json, "/failing_since"),
          .commits_between = optional_count_at(json, "commits_between").value_or(0),
          .is_still_failing = optional_bool_at(json, "still_failing"),
          .resolved_at = string_at(json, "/resolved_at"),
          .note = string_at(json, "/note"),
          .link = string_at(json, "/link"),
          .came_back = bool_at(json, "came_back"),
          .signatures = list_at<ClusterHistory::Signature>(json, "signatures"),
          .shared = list_at<ClusterHistory::SharedTrait>(json, "shared"),
          .ownership = ownership_in(json)};
}

template <>
ClusterFailures::Day from_json(Json json) {
  return {.day = string_at(json, "/day"), .failures = count_at(json, "failures")};
}

template <>
ClusterFailures::Example from_json(Json json) {
  return {.run = count_at(json, "run"),
          .line = count_at(json, "line"),
          .test = string_at(json, "/test")};
}

template <>
ClusterFailures from_json(Json json) {
  return {.days = list_at<ClusterFailures::Day>(json, "days"),
          .examples = list_at<ClusterFailures::Example>(json, "examples")};
}

template <>
Decision from_json(Json json) {
  return {.id = count_at(json, "id"),
          .action = string_at(json, "/action"),
          .value = string_at(json, "/value"),
          .made_by = string_at(json, "/made/by"),
          .made_at = string_at(json, "/made/at"),
          .undone_by = string_at(json, "/undone/by"),
          .cluster = string_at(json, "/cluster"),
          .other_cluster = string_at(json, "/other_cluster"),
          .is_overridden = optional_bool_at(json, "overridden")};
}

template <>
Reclustering::Move from_json(Json json) {
  return {.failures = count_at(json, "failures"),
          .from = string_at(json, "/from/id"),
          .to = string_at(json, "/to/id"),
          .to_title = string_at(json, "/to/title")};
}

template <>
Reclustering::Result from_json(Json json) {
  return {
      .dry_run = bool_at(json, "dry_run"),
      .backend = string_at(json, "/backend"),
      // An older server does not send this field.
      .runs_read_again =
          static_cast<std::uint64_t>(number_at(json, "/runs_read_again").value_or(0)),
      .signatures = count_at(json, "signatures"),
      .clusters = count_at(json, "clusters"),
      .lines_sketched = count_at(json, "lines_sketched"),
      .clusters_merged = count_at(json, "clusters_merged"),
      .clusters_created = count_at(json, "clusters_created"),
      .signatures_moved = count_at(json, "signatures_moved"),
      .messages_signed_again = count_at(json, "messages_signed_again"),
      .causes_changed = count_at(json, "causes_changed"),
      .failures_moved = static_cast<std::uint64_t>(number_at(json, "/failures_moved").value_or(0)),
      .moves = optional_list_at<Reclustering::Move>(json, "moves")};
}

template <>
Reclustering from_json(Json json) {
  const std::string_view state = text_at(json, "/state");
  Reclustering status{.is_running = state == "running", .detail = string_at(json, "/detail")};
  if (state == "done") status.result = from_json<Reclustering::Result>(json);
  return status;
}

template <>
TestResult from_json(Json json) {
  TestResult result{.run = count_at(json, "run"),
                    .at = string_at(json, "/at"),
                    .outcome = string_at(json, "/outcome"),
                    .commit = string_at(json, "/commit"),
                    .branch = string_at(json, "/branch"),
                    .job = string_at(json, "/job"),
                    .platform = string_at(json, "/platform"),
                    .is_flake = bool_at(json, "flake"),
                    .is_inferred = optional_bool_at(json, "inferred"),
                    .failure_messages = {string_at(json, "/failure/message")}};
  if (json["other_failures"].is_array()) {
    const simdjson::dom::array others = json["other_failures"];
    for (const Json other : others) result.failure_messages.push_back(string_at(other, "/message"));
  }
  std::erase(result.failure_messages, "");
  return result;
}

template <>
TestStatistics from_json(Json json) {
  TestStatistics statistics{
      .first_failed = string_at(json, "/first_failed"),
      .last_failed = string_at(json, "/last_failed"),
      .results = count_at(json, "results"),
      .inferred_passes = optional_count_at(json, "inferred_passes").value_or(0),
      .undetermined = optional_count_at(json, "undetermined").value_or(0)};
  if (statistics.results == 0) return statistics;
  statistics.failure_rate = json["failure_rate"];
  statistics.flake_rate = json["flake_rate"];
  if (!json["median_ms"].is_null()) {
    statistics.durations = {count_at(json, "median_ms"), count_at(json, "slowest_ms")};
  }
  return statistics;
}

template <>
TestSummary::Job from_json(Json json) {
  return {.name = string_at(json, "/job"),
          .platform = string_at(json, "/platform"),
          .statistics = from_json<TestStatistics>(json)};
}

template <>
TrendChange from_json(Json json) {
  return {.test = string_at(json, "/test"),
          .job = string_at(json, "/job"),
          .platform = string_at(json, "/platform"),
          .sentence = string_at(json, "/sentence"),
          .last_before = string_at(json, "/last_before/commit"),
          .first_after = string_at(json, "/first_after/commit"),
          .at = string_at(json, "/first_after/at"),
          .commits_in_range = count_at(json, "commits_in_range")};
}

template <>
SlowTest from_json(Json json) {
  return {string_at(json, "/name"), string_at(json, "/job"), string_at(json, "/platform"),
          count_at(json, "median_ms")};
}

template <>
Trends<TrendChange> from_json(Json json) {
  return {page_of<TrendChange>(json), string_at(json, "/analysed_at"), count_at(json, "commits")};
}

template <>
Trends<SlowTest> from_json(Json json) {
  return {page_of<SlowTest>(json), string_at(json, "/analysed_at"), count_at(json, "commits")};
}

template <>
TestSummary from_json(Json json) {
  return {.name = string_at(json, "/name"),
          .statistics = from_json<TestStatistics>(json),
          .trunk = json["trunk"].is_object() ? from_json<TestStatistics>(json["trunk"])
                                             : TestStatistics{},
          .oldest = string_at(json, "/oldest"),
          .has_older = optional_bool_at(json, "has_older"),
          .jobs = list_at<TestSummary::Job>(json, "jobs"),
          .clusters = list_at<Cluster>(json, "clusters"),
          .ownership = ownership_in(json),
          .changes = optional_list_at<TrendChange>(json, "changes")};
}

template <>
TestName from_json(Json json) {
  return {string_at(json, "/name")};
}

template <>
RankedTest from_json(Json json) {
  return {.name = string_at(json, "/name"),
          .runs_broken = count_at(json, "runs_broken"),
          .flakes = count_at(json, "flakes")};
}

template <>
TestFamily::Variant from_json(Json json) {
  return {.name = string_at(json, "/name"),
          .failed = count_at(json, "failed"),
          .passed = count_at(json, "passed")};
}

template <>
TestFamily from_json(Json json) {
  return {.name = string_at(json, "/name"),
          .variants = optional_list_at<TestFamily::Variant>(json, "variants"),
          .variant_count = optional_count_at(json, "variant_count"),
          .results = page_of<TestResult>(json)};
}

template <>
QuarantineTerms from_json(Json json) {
  return {.test = string_at(json, "/test"),
          .platforms = list_at<std::string>(json, "platforms"),
          .reason = string_at(json, "/reason")};
}

template <>
Quarantine from_json(Json json) {
  return {.id = count_at(json, "id"),
          .terms = from_json<QuarantineTerms>(json),
          .expires_at = string_at(json, "/expires_at"),
          .released_at = string_at(json, "/released/at")};
}

template <>
Suggestions from_json(Json json) {
  return {.to_quarantine = list_at<QuarantineTerms>(json, "quarantine"),
          .to_release = list_at<Quarantine>(json, "release")};
}

template <>
IssueDrafts::Issue from_json(Json json) {
  return {.title = string_at(json, "/title"), .body = string_at(json, "/body")};
}

template <>
IssueDrafts from_json(Json json) {
  return {list_at<IssueDrafts::Issue>(json, "drafts")};
}

template <>
Token from_json(Json json) {
  return {.id = count_at(json, "id"),
          .name = string_at(json, "/name"),
          .scopes = list_at<std::string>(json, "scopes"),
          .project = string_at(json, "/project"),
          .pull_requests_only = bool_at(json, "pull_requests_only"),
          .created_at = string_at(json, "/created_at"),
          .revoked_at = string_at(json, "/revoked_at")};
}

template <>
NewToken from_json(Json json) {
  return {string_at(json, "/secret")};
}

template <>
Delivery from_json(Json json) {
  return {.id = count_at(json, "id"),
          .state = string_at(json, "/state"),
          .at = string_at(json, "/at"),
          .kind = string_at(json, "/kind"),
          .subject = string_at(json, "/subject"),
          .note = string_at(json, "/note")};
}

template <>
Pruning from_json(Json json) {
  return {.runs_removed = count_at(json, "runs_removed"), .bytes_left = count_at(json, "bytes")};
}

}  // namespace

template <typename Answer>
Answer decode(const std::string& body) {
  simdjson::dom::parser parser;
  if constexpr (requires { typename Answer::ItemType; }) {
    return page_of<typename Answer::ItemType>(parser.parse(body));
  } else {
    return from_json<Answer>(parser.parse(body));
  }
}

template Check decode(const std::string&);
template ClusterFailures decode(const std::string&);
template ClusterHistory decode(const std::string&);
template Decision decode(const std::string&);
template Delivery decode(const std::string&);
template IssueDrafts decode(const std::string&);
template MissingDiffs decode(const std::string&);
template NewToken decode(const std::string&);
template Pruning decode(const std::string&);
template Quarantine decode(const std::string&);
template Reclustering decode(const std::string&);
template RunId decode(const std::string&);
template Suggestions decode(const std::string&);
template Suspects decode(const std::string&);
template TestFamily decode(const std::string&);
template TestSummary decode(const std::string&);
template Token decode(const std::string&);
template Trends<SlowTest> decode(const std::string&);
template Trends<TrendChange> decode(const std::string&);
template Upload decode(const std::string&);
template Page<Cluster> decode(const std::string&);
template Page<Decision> decode(const std::string&);
template Page<Delivery> decode(const std::string&);
template Page<Quarantine> decode(const std::string&);
template Page<RankedTest> decode(const std::string&);
template Page<RunId> decode(const std::string&);
template Page<std::uint64_t> decode(const std::string&);
template Page<TestName> decode(const std::string&);
template Page<TestResult> decode(const std::string&);
template Page<Token> decode(const std::string&);

bool is_json_object(const std::string& body) {
  simdjson::dom::parser parser;
  return parser.parse(body).is_object();
}

std::optional<std::string> error_message_in(const std::string& body) {
  simdjson::dom::parser parser;
  std::string_view detail;
  if (parser.parse(body)["detail"].get(detail) != simdjson::SUCCESS) return std::nullopt;
  return std::string(detail);
}

}  // namespace faultline::cli::api
