#include <spdlog/spdlog.h>
#include <csignal>

#include "cli/args/github_app.h"
#include "cli/commands/commands.h"
#include "cli/commands/server_log.h"
#include "faultline/error.h"
#include "http/server/server.h"
#include "outbox/github_events.h"
#include "outbox/github_options.h"
#include "outbox/notices.h"
#include "report/terminal.h"
#include "service/recluster/schedule.h"

namespace faultline::cli {
namespace {

struct ServeOptions : DatabaseOptions {
  http::ServerOptions serving;
  std::string admin_token;
  bool public_read = false;
  /// HH:MM, or empty for no daily re-clustering.
  std::string recluster_at;
  std::string log_format = "text";
  GithubOptions github{.account = github_account_in_environment()};
  GithubAppOptions github_app;
  std::string notify_url;
  std::string notify_owners;
  std::string public_url;
  RetentionOptions retention;
};

Flags server_flags(ServeOptions& options) {
  return secret("--admin-token", "An admin token for the server to accept, as in a container",
                &options.admin_token) +
         settings({
             {"--listen", "HOST:PORT", "On loopback, until there is a token [127.0.0.1:8750]",
              &options.serving.listen},
             {"--public-read", "", "Let anyone read, with no token", &options.public_read},
             {"--recluster-at", "HH:MM", "Re-cluster every day at this local time",
              &options.recluster_at},
             {"--log-format", "text|json", "Of the server's own log [text]", &options.log_format},
         });
}

Flags request_limit_flags(http::ServerOptions& limits) {
  return settings({
      {"--max-upload", "SIZE", "A request's body [4GB]", AsSize{&limits.max_body_bytes}},
      {"--max-header", "SIZE", "A request's header [64KB]", AsSize{&limits.max_header_bytes}},
      {"--max-connections", "N", "Open at once [1024]", AsPositive{&limits.max_connections}},
      {"--max-uploads", "N", "Under way at once [256]", AsPositive{&limits.max_uploads}},
      {"--idle-seconds", "N", "How long a client may stall [60]", AsPositive{&limits.idle_seconds}},
      {"--min-rate", "SIZE", "How much of a body must come each second [1KB]",
       AsSize{&limits.min_bytes_per_second}},
      {"--query-seconds", "N", "How long a query may take [30]", AsPositive{&limits.query_seconds}},
  });
}

Flags integration_flags(ServeOptions& options) {
  return github_account_flags(options.github.account) + github_app_flags(options.github_app) +
         secret("--github-webhook-secret", "Turns /webhooks/github on",
                &options.github.webhook_secret) +
         secret("--notify-url", "A Slack-compatible webhook, for what is new on trunk",
                AsLink{&options.notify_url}) +
         secret("--notify-owners", "OWNER=URL entries: the webhooks for those owners' problems",
                &options.notify_owners) +
         settings({
             {"--github-comments", "", "Keep one comment on each pull request that fails",
              &options.github.comments},
             {"--github-mention-owners", "", "Have the comment notify the owners of what blocks",
              &options.github.mentions_owners},
             {"--github-checks", "", "Post the gate as a check run; this needs a GitHub App",
              &options.github.checks},
             {"--github-reruns", "", "Run jobs again, once, that met only outages and known flakes",
              &options.github.reruns},
             {"--github-rerun-limit", "N", "No re-run if more of a run's jobs failed [3]",
              AsPositive{&options.github.rerun_limit}},
             {"--github-delay", "N", "Seconds for which a comment or check waits for more jobs [3]",
              AsCount{&options.github.delay_seconds}},
             {"--github-login", "NAME", "Whose the token is, if an app's, such as my-app[bot]",
              &options.github.login},
             {"--github-issue-authors", "NAME,...",
              "Whose DISABLED issues count without write access", &options.github.issue_authors},
             {"--public-url", "URL", "Where people reach the dashboard, for links to it",
              AsLink{&options.public_url}},
         });
}

Flags serve_flags(ServeOptions& options) {
  return database_flag(options) + server_flags(options) + request_limit_flags(options.serving) +
         integration_flags(options) + retention_flags(options.retention) +
         reading_limit_flags(options.reading);
}

Schedule schedule_retention(Service& service, const RetentionOptions& options) {
  constexpr std::chrono::seconds period(5);
  RetentionPolicy policy;
  if (options.keep_days > 0) policy.age = std::chrono::days(options.keep_days);
  if (options.keep_bytes > 0) policy.bytes = options.keep_bytes;
  service.prune_when_short_of_room(policy);
  return {"retention", [=] { return now() + period; },
          [&service, policy](const std::stop_token& stop) {
            const std::uint64_t removed = service.prune(policy, stop);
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
          [&service](const std::stop_token& /*stop*/) { service.start_reclustering({}); }};
}

Schedule schedule_deliveries(Service& service, DeliveryHandlers handlers) {
  return {"the queue of deliveries", [] { return now() + std::chrono::seconds(1); },
          [&service, own = std::move(handlers)](const std::stop_token& stop) {
            deliver_what_is_due(service, own, stop);
          }};
}

/// Returns the GitHub options with the app's key loaded. Throws Error if they cannot work.
GithubOptions load_github_options(const ServeOptions& options) {
  GithubOptions github = options.github;
  github.app = github::App::load(options.github_app.id, options.github_app.key_file);
  if (github.checks && !github.app) {
    throw Error(Error::Code::invalid,
                "only a GitHub App can post check runs; set --github-app-id and --github-app-key");
  }
  return github;
}

/// GitHub and chat each get their own schedule, and so their own thread. Waiting for GitHub's rate
/// limit then does not delay chat notices.
void start_integrations(Service& service, const ServeOptions& options, const GithubOptions& github,
                        const NoticeRoutes& chat, std::vector<Schedule>& schedules) {
  if (!github.webhook_secret.empty()) {
    if (github.account.token.empty() && !github.app) {
      spdlog::warn("GitHub gives no logs without FAULTLINE_GITHUB_TOKEN");
    }
    schedules.push_back(schedule_deliveries(
        service,
        github_handlers({service, github, options.public_url, options.serving.max_body_bytes})));
  }
  if (!chat.empty()) {
    schedules.push_back(
        schedule_deliveries(service, notice_handlers(service, chat, options.public_url)));
  }
}

void run_serve(const ServeOptions& options) {
  start_server_log(options.log_format);
  std::signal(SIGPIPE, SIG_IGN);  // keep serving if the reader of the log closes its pipe
  const auto time_of_day = options.recluster_at.empty()
                               ? std::nullopt
                               : std::optional(parse_time_of_day(options.recluster_at));
  const GithubOptions github = load_github_options(options);
  const NoticeRoutes chat(options.notify_url, options.notify_owners);
  Service service(options.database_file(), Store::Access::write, options.load_rules(),
                  options.reading);
  if (!options.admin_token.empty()) {
    service.set_admin_token(options.admin_token);
    if (!service.tokens().find(options.admin_token)) {
      spdlog::warn("FAULTLINE_ADMIN_TOKEN has been revoked; set a new one");
    }
  }
  if (!chat.empty()) {
    service.watch_runs([&](Connection& database, RowId run) {
      queue_notice_check(database, run, service.policy());
    });
  }
  service.start_background_tasks();
  http::ServerContext context{.service = service,
                              .is_public = options.public_read,
                              .github_webhook_secret = options.github.webhook_secret};
  http::Server server(context, options.serving);
  {
    std::vector<Schedule> schedules;
    schedules.push_back(schedule_retention(service, options.retention));
    if (time_of_day) schedules.push_back(schedule_reclustering(service, *time_of_day));
    start_integrations(service, options, github, chat, schedules);
    print(concat({"Serving ", options.database_file(), " at ", server.url(), "\n"}));
    server.run();
  }
  service.wait_for_reclustering();
}

}  // namespace

void add_serve_command(CommandList& commands) {
  commands.add({"serve", "Store logs, and serve them and the dashboard over HTTP",
                "--db ci.db --recluster-at 02:00"},
               serve_flags, run_serve);
}

}  // namespace faultline::cli
