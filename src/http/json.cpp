#include "http/json.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "http/message.h"
#include "http/query.h"

namespace faultline::http {
namespace {

using boost::json::array;
using boost::json::object;
using boost::json::value;

value or_null(std::string_view text) { return text.empty() ? value() : value(text); }
value or_null(std::optional<std::int64_t> number) { return number ? value(*number) : value(); }
value or_null(Duration duration) { return duration ? value(duration->count()) : value(); }
value or_null(std::optional<Time> time) { return time ? value(format_time(*time)) : value(); }
value or_null(std::optional<Cursor> cursor) {
  return cursor ? value(format_cursor(*cursor)) : value();
}
value id_or_null(std::uint64_t id) { return id == 0 ? value() : value(format_id(id)); }

template <typename Items, typename Describe>
array list_of(const Items& items, Describe describe) {
  array list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

template <typename Texts>
array list_of(const Texts& texts) {
  return list_of(texts, [](std::string_view text) { return value(text); });
}

template <typename Item, typename Describe>
object page_json(const Page<Item>& page, Describe describe) {
  return {{"items", list_of(page.items, describe)}, {"next", or_null(page.next)}};
}

/// Later values replace earlier ones.
object merged(object first, const object& second) {
  for (const auto& [key, item] : second) first[key] = item;
  return first;
}

object failure_json(const Failure& failure) {
  return {{"test", or_null(failure.test)},
          {"kind", name_of(failure.kind)},
          {"line", failure.line},
          {"message", failure.message.cut ? failure.message.text + "..." : failure.message.text},
          {"location", or_null(failure.message.location)},
          {"step", or_null(failure.step)},
          {"confidence", name_of(failure.confidence)},
          {"duration_ms", or_null(failure.duration)},
          {"rerun", or_null(failure.rerun)},
          {"hint", or_null(failure.hint)},
          {"flaky", failure.flaky},
          {"signature", id_or_null(failure.signature)},
          {"cluster", id_or_null(failure.cluster)},
          {"inferred", failure.inferred}};
}

object cluster_json(const Cluster& cluster) {
  return {{"id", format_id(cluster.id)},
          {"title", cluster.title},
          {"failures", cluster.failures},
          {"inferred", cluster.inferred}};
}

object stored_cluster_json(const StoredCluster& stored) {
  return merged(cluster_json(stored.cluster), {{"project", stored.project}});
}

/// All of a log's object but its failures.
object log_json(const LogReport& log, const Failure* cause) {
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
          {"build", build},
          {"cause", cause == nullptr ? value() : value(failure_json(*cause))}};
}

object fields_json(const RunHeading& run) {
  const RunFields& fields = run.fields;
  return {{"project", fields.project},
          {"job", or_null(fields.job)},
          {"commit", or_null(fields.commit)},
          {"branch", or_null(fields.branch)},
          {"pr", or_null(fields.pr)},
          {"base", or_null(fields.base)},
          {"attempt", fields.attempt},
          {"platform", or_null(fields.platform)},
          {"started_at", or_null(fields.started_at)},
          {"commit_time", or_null(fields.commit_time)},
          {"received_at", format_time(run.received_at)},
          {"url", or_null(fields.url)},
          {"labels", list_of(fields.labels)}};
}

object run_json(const StoredRun& run) {
  object json = merged({{"id", run.heading.id}}, fields_json(run.heading));
  json = merged(std::move(json), log_json(run.report, run.cause ? &*run.cause : nullptr));
  json["failure_count"] = run.failure_count;
  return json;
}

object run_view_json(const RunView& view) {
  object json = run_json(view.run);
  json["clusters"] = list_of(view.clusters, cluster_json);
  json["failures"] = list_of(view.failures.items, failure_json);
  json["next"] = or_null(view.failures.next);
  return json;
}

object history_json(const HistoryItem& item) {
  object json{{"run", item.run.id},
              {"outcome", name_of(item.status)},
              {"at", format_time(item.run.at)},
              {"duration_ms", or_null(item.duration)},
              {"failure", item.failure ? value(failure_json(*item.failure)) : value()}};
  return merged(std::move(json), fields_json(item.run));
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

std::string_view title_of_status(unsigned status) {
  switch (status) {
    case 400:
      return "Bad Request";
    case 404:
      return "Not Found";
    case 405:
      return "Method Not Allowed";
    case 409:
      return "Conflict";
    case 413:
      return "Content Too Large";
    case 415:
      return "Unsupported Media Type";
    case 431:
      return "Request Header Fields Too Large";
    default:
      return "Internal Server Error";
  }
}

std::string document(const object& json) { return boost::json::serialize(json) + '\n'; }

}  // namespace

Response problem(unsigned status, std::string_view detail) {
  return {status, "application/problem+json",
          document({{"type", "about:blank"},
                    {"title", title_of_status(status)},
                    {"status", status},
                    {"detail", detail}})};
}

std::string to_json(std::span<const LogReport> logs, std::span<const Cluster> clusters) {
  // One failure at a time, since a tree of them all would be many times the size of the text.
  std::string text = R"({"logs":[)";
  for (const LogReport& log : logs) {
    if (&log != logs.data()) text += ',';
    text +=
        boost::json::serialize(log_json(log, log.cause ? &log.failures.at(*log.cause) : nullptr));
    text.back() = ',';
    text += R"("failures":[)";
    for (const Failure& failure : log.failures) {
      if (&failure != log.failures.data()) text += ',';
      text += boost::json::serialize(failure_json(failure));
    }
    text += "]}";
  }
  return text + R"(],"clusters":)" + boost::json::serialize(list_of(clusters, cluster_json)) +
         "}\n";
}

std::string to_json(const RunView& run) { return document(run_view_json(run)); }
std::string to_json(const Page<RunView>& runs) { return document(page_json(runs, run_view_json)); }
std::string to_json(const Page<StoredRun>& runs) { return document(page_json(runs, run_json)); }
std::string to_json(const Page<StoredCluster>& clusters) {
  return document(page_json(clusters, stored_cluster_json));
}

std::string to_json(const ClusterView& cluster) {
  object json = stored_cluster_json(cluster.cluster);
  json["days"] = list_of(cluster.days, [](const DailyCount& count) {
    return object{{"day", before(format_time(count.day), "T")}, {"failures", count.failures}};
  });
  json["examples"] = list_of(cluster.examples.items, [](const RunFailure& example) {
    return merged({{"run", example.run}}, failure_json(example.failure));
  });
  json["next"] = or_null(cluster.examples.next);
  return document(json);
}

std::string to_json(const Page<StoredTest>& tests) {
  return document(page_json(tests, [](const StoredTest& test) {
    return object{{"id", test.id}, {"project", test.project}, {"name", test.name}};
  }));
}

std::string to_json(const StoredTest& test, const Page<HistoryItem>& history) {
  return document(
      merged({{"name", test.name}, {"project", test.project}}, page_json(history, history_json)));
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

std::string to_json(const ReclusterStatus& status) {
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

}  // namespace faultline::http
