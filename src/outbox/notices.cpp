#include "outbox/notices.h"

#include <fmt/core.h>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

#include "client/http_client.h"
#include "faultline/error.h"
#include "outbox/links.h"
#include "service/history/stored_problems.h"
#include "service/owners/owner_finder.h"
#include "store/history/trunk.h"

namespace faultline {
namespace {

/// The kind of delivery that checks whether a run calls for notices. Its subject is the run's id.
constexpr std::string_view trunk_run_delivery = "trunk-run";
/// The kind of delivery that sends a notice. Its subject is the cluster's id, followed by " since
/// TIME" if the cluster has come back, and by " to OWNER" if it is for an owner's webhook. Its
/// payload is the run's id. These deliveries are never deleted, which is what keeps a notice from
/// being sent twice.
constexpr std::string_view notice_delivery = "notice";

constexpr std::chrono::days absence_before_return(14);
/// A run that breaks in a thousand ways should not flood a channel.
constexpr std::size_t max_notices_per_run = 10;

/// Returns the subject of the notice that the cluster calls for, or nothing if it is no news.
std::optional<std::string> notice_subject(Connection& database, const RunHeading& run,
                                          std::uint64_t id, std::optional<Time> resolved_at,
                                          const Policy& policy) {
  if (resolved_at && run.at > *resolved_at) {
    return concat({format_id(id), " since ", format_time(*resolved_at)});
  }
  const Time recent = run.at - absence_before_return;
  const auto last =
      earlier_trunk_sighting(database, load_cluster(database, id).row, run.id, recent, policy);
  if (!last) return format_id(id);
  return *last < recent ? std::optional(concat({format_id(id), " since ", format_time(*last)}))
                        : std::nullopt;
}

std::string queue_notices(Service& service, RowId id, const NoticeRoutes& routes) {
  std::vector<Delivery> notices;
  std::size_t problems = 0;
  {
    const Store::Snapshot snapshot = service.read();
    auto notes = load_cluster_notes(*snapshot);
    OwnerFinder owners(*snapshot, service.owners());
    for (const Problem& problem : load_problems(*snapshot, {&id, 1}, FailureFilter::breakages)) {
      // One notice stands for all the problem's clusters.
      for (const std::uint64_t cluster : problem.clusters) {
        const auto subject = notice_subject(*snapshot, load_heading(*snapshot, id), cluster,
                                            notes[cluster].resolved_at, service.policy());
        if (!subject) continue;
        const std::vector<std::string> recipients =
            routes.recipients_for(owners.of_problem(problem.clusters));
        std::ranges::transform(recipients, std::back_inserter(notices), [&](const std::string& to) {
          return Delivery{.kind = std::string(notice_delivery),
                          .subject = concat({*subject, to.empty() ? "" : " to ", to}),
                          .payload = std::to_string(id)};
        });
        problems += recipients.empty() ? 0 : 1;
        break;
      }
      if (problems == max_notices_per_run) break;
    }
  }
  service.expire_deliveries({trunk_run_delivery}, now() - std::chrono::days(1));
  service.deliver_once(notices);
  return counted(problems, "problem") + " to tell of";
}

/// Formats text as inline code, in which no chat system looks for mentions, and escapes the three
/// characters that are special to Slack.
std::string as_chat_code(std::string_view text) {
  constexpr std::size_t max_bytes = 500;
  const std::string line = replace_all(replace_all(clip(text, max_bytes), "`", "'"), "\n", " ");
  return "`" + replace_all(replace_all(replace_all(line, "&", "&amp;"), "<", "&lt;"), ">", "&gt;") +
         "`";
}

std::string text_of_notice(Service& service, const Delivery& notice,
                           const std::string& public_url) {
  const Store::Snapshot snapshot = service.read();
  Connection& database = *snapshot;
  const RowId id = to_number<RowId>(notice.payload).value();
  const RunFields run = load_heading(database, id).fields;
  const Cluster cluster =
      load_cluster(database, parse_id(before(notice.subject, " ")).value()).cluster;
  std::string size = counted(cluster.failures, "failure") + " so far";
  std::vector<std::uint64_t> clusters{cluster.id};
  for (const Problem& problem : load_problems(database, {&id, 1}, FailureFilter::breakages)) {
    if (problem.clusters.size() > 1 && std::ranges::count(problem.clusters, cluster.id) > 0) {
      clusters = problem.clusters;
      size +=
          fmt::format(", and part of one problem of {} in {}", counted(problem.failures, "failure"),
                      counted(problem.clusters.size(), "cluster"));
    }
  }
  std::string text = fmt::format(
      "{} on {} of {}: {}\n{}", contains(notice.subject, " since ") ? "Back" : "New",
      as_chat_code(run.branch), as_chat_code(run.project), as_chat_code(cluster.title), size);
  if (!run.job.empty()) text += ", in " + as_chat_code(run.job);
  if (!run.commit.empty()) text += " at " + as_chat_code(run.commit);
  const Ownership ownership = OwnerFinder(database, service.owners()).of_problem(clusters);
  if (!ownership.owners.empty()) {
    text += ", owned by " + as_chat_code(joined(ownership.owners, ", "));
  }
  return text + (public_url.empty() ? ". Cluster " + format_id(cluster.id)
                                    : ". " + link_to_cluster(public_url, cluster.id));
}

}  // namespace

void queue_notice_check(Connection& database, RowId run, const Policy& policy) {
  const StoredRun stored = load_run(database, run);
  const bool is_history = stored.heading.at < now() - std::chrono::days(1);  // as in an import
  if (stored.report.outcome != Outcome::failed || !policy.is_trunk(stored.heading.fields) ||
      is_history) {
    return;
  }
  queue_once(database, {.kind = std::string(trunk_run_delivery), .subject = std::to_string(run)});
}

DeliveryHandlers notice_handlers(Service& service, NoticeRoutes routes, std::string public_url) {
  const auto examine_run = [&service, routes](const Delivery& delivery,
                                              const std::stop_token& /*stop*/) {
    return queue_notices(service, to_number<RowId>(delivery.subject).value(), routes);
  };
  const auto send_notice = [&service, webhooks = std::move(routes),
                            dashboard = std::move(public_url)](const Delivery& notice,
                                                               const std::stop_token& /*stop*/) {
    constexpr std::chrono::seconds stall_timeout(15);
    const std::string url = webhooks.url_of(std::string(after(notice.subject, " to ")));
    if (url.empty()) return std::string("its webhook is no longer set");
    const std::string text = text_of_notice(service, notice, dashboard);
    // It is not cut off by a stop, since it might then be sent twice.
    const HttpResponse answer =
        HttpClient().send({.method = "POST",
                           .url = url,
                           .headers = {"Content-Type: application/json"},
                           .text = boost::json::serialize(boost::json::object{{"text", text}}),
                           .stall_timeout = stall_timeout});
    if (answer.is_success()) return std::string("sent");
    throw Error(answer.is_retryable() ? Error::Code::unavailable : Error::Code::invalid,
                fmt::format("the webhook answered {}", answer.status));
  };
  return {{trunk_run_delivery, examine_run}, {notice_delivery, send_notice}};
}

}  // namespace faultline
