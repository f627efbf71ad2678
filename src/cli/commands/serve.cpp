#include <spdlog/spdlog.h>
#include <csignal>

#include "cli/api/endpoint.h"
#include "cli/args/commands.h"
#include "cli/commands/server_log.h"
#include "outbox/github_events.h"
#include "outbox/notices.h"
#include "service/recluster/schedule.h"

namespace faultline::cli {
namespace {

Schedule schedule_retention(Service& service, const Options& options) {
  constexpr std::chrono::seconds period(5);
  RetentionPolicy policy;
  if (options.keep_days > 0) policy.age = std::chrono::days(options.keep_days);
  if (options.keep_bytes > 0) policy.bytes = options.keep_bytes;
  return {"retention", [=] { return now() + period; },
          [&service, policy](const std::stop_token& stop) {
            const std::uint64_t removed = service.retention().enforce(policy, stop);
            if (removed > 0) spdlog::info("retention removed {}", counted(removed, "run"));
          }};
}

Schedule schedule_reclustering(Service& service, std::chrono::seconds time_of_day) {
  const auto next_time = [time_of_day] {
    const Time due = next_occurrence(time_of_day, now());
    spdlog::info("the next re-clustering is at {}", format_time(due));
    return due;
  };
  return {"starting the daily re-clustering", next_time,
          [&service](const std::stop_token& /*stop*/) { service.recluster_job().start({}); }};
}

Schedule schedule_deliveries(Store& store, DeliveryHandlers handlers) {
  return {"the queue of deliveries", [] { return now() + std::chrono::seconds(1); },
          [&store, own = std::move(handlers)](const std::stop_token& stop) {
            deliver_what_is_due(store, own, stop);
          }};
}

/// Each has a thread, so that GitHub's rate limit holds up no notice.
void start_integrations(Service& service, const Options& options,
                        std::vector<Schedule>& schedules) {
  if (!options.github.webhook_secret.empty()) {
    if (options.github.account.token.empty()) {
      spdlog::warn("GitHub gives no logs without FAULTLINE_GITHUB_TOKEN");
    }
    schedules.push_back(schedule_deliveries(
        service.store(), github_handlers({service, options.github, options.public_url,
                                          options.serving.max_body_bytes})));
  }
  if (!options.notify_url.empty()) {
    schedules.push_back(schedule_deliveries(
        service.store(), notice_handlers(service, options.notify_url, options.public_url)));
  }
}

}  // namespace

void run_serve(const Options& options) {
  start_server_log(options.log_format);
  std::signal(SIGPIPE, SIG_IGN);  // whoever reads the log may go away
  const auto time_of_day = options.recluster_at.empty()
                               ? std::nullopt
                               : std::optional(parse_time_of_day(options.recluster_at));
  Service service(database_of(options), Store::Access::write, options.load_rules(),
                  options.reading);
  if (!options.admin_token.empty()) {
    service.keyring().adopt(options.admin_token);
    if (!service.keyring().find(options.admin_token)) {
      spdlog::warn("FAULTLINE_ADMIN_TOKEN has been revoked; set a new one");
    }
  }
  if (!options.notify_url.empty()) {
    service.watch_runs([&](Connection& database, RowId run) {
      queue_look_for_news(database, run, service.policy());
    });
  }
  http::Site site{.service = service,
                  .is_public = options.public_read,
                  .github_webhook_secret = options.github.webhook_secret};
  http::Server server(site, options.serving);
  {
    std::vector<Schedule> schedules;
    schedules.push_back(schedule_retention(service, options));
    if (time_of_day) schedules.push_back(schedule_reclustering(service, *time_of_day));
    start_integrations(service, options, schedules);
    print(concat({"Serving ", database_of(options), " at ", server.url(), "\n"}));
    server.run();
  }
  service.recluster_job().wait();
}

}  // namespace faultline::cli
