#include "cli/args/flags.h"

namespace faultline::cli {

Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Setter each(std::vector<std::string> Options::* member) {
  return
      [member](Options& options, const std::string& value) { (options.*member).push_back(value); };
}

Setter passed_as(std::string parameter) {
  return [name = std::move(parameter)](Options& options, const std::string& value) {
    options.parameters.emplace_back(name, value);
  };
}

Flags settings(Flags flags) {
  for (Flag& flag : flags) flag.source = Flag::Source::anywhere;
  return flags;
}

Flags secret(std::string name, std::string help, Setter set) {
  return {{std::move(name), "SECRET", std::move(help), std::move(set), Flag::Count::optional,
           Flag::Source::secret}};
}

Flags json_flag() { return {{"--json", "", "Print JSON", on(&Options::json)}}; }

Flags limit_flag() {
  return {{"--limit", "N", "How many to list [20]", into(to_positive, &Options::limit)}};
}

Flags author_flag() { return {{"--by", "NAME", "Who decides [$USER]", passed_as("by")}}; }

Flags database_flag() {
  return settings({{"--db", "FILE", "Use this database [faultline.db]", text(&Options::database)}});
}

Flags place_flags() {
  return json_flag() + database_flag() +
         settings({{"--server", "URL", "Use this running server", text(&Options::server)}}) +
         secret("--token", "What a client shows the server", text(&Options::token));
}

Flags project_flags() {
  return place_flags() +
         settings({{"--project", "NAME", "Keeps tests and clusters apart from other projects'",
                    text(&Options::project)}});
}

Flags log_flags(Flag::Count count, std::string help) {
  return reading_limit_flags() + Flags{{"LOG", "", std::move(help), each(&Options::logs), count}};
}

Flags reading_limit_flags() {
  const auto limit = [](auto convert, auto member) {
    return into(convert, &Options::reading, member);
  };
  return settings({
      {"--max-expanded", "SIZE", "What a compressed file or an archive may unpack to [16GB]",
       limit(to_size, &ReadingLimits::expanded_bytes)},
      {"--max-entries", "N", "Entries in an archive [100000]",
       limit(to_positive, &ReadingLimits::entries)},
      {"--max-archive-results", "N", "Test results in an archive [5000000]",
       limit(to_positive, &ReadingLimits::archive_results)},
      {"--max-failures", "N", "Failures kept of a log; the rest are counted [200000]",
       limit(to_positive, &ReadingLimits::failures)},
      {"--max-xml-depth", "N", "How deep XML is read [256]",
       limit(to_positive, &ReadingLimits::xml_depth)},
  });
}

Flags upload_flags() {
  Flags flags;
  for (const auto& [name, help] : std::initializer_list<std::pair<std::string, std::string>>{
           {"job", "The CI job's name"},
           {"commit", "The commit that was tested"},
           {"branch", "Its branch"},
           {"pr", "The pull request's number"},
           {"base", "The commit that the pull request is based on"},
           {"attempt", "1 for the first try, 2 for a re-run [1]"},
           {"platform", "Such as linux-x86_64"},
           {"outcome", "failed or passed, if the CI system knows"},
           {"started_at", "When the job started, such as 2025-01-31T08:15:00Z"},
           {"commit_time", "When the commit was made"},
           {"url", "A link to the job"},
           {"label", "Any tag, such as toolchain:foss-2023a; may be repeated"}}) {
    flags.push_back(
        {"--" + replace_all(name, "_", "-"), "TEXT", help, passed_as(name), Flag::Count::any});
    if (contains(name, "_")) flags.back().alias = "--" + name;
  }
  return flags +
         Flags{{"--no-ci", "", "Take no field from the CI system's environment",
                on(&Options::ignores_ci)}} +
         settings({{"--retries", "N", "How often an upload is tried again [4]",
                    into(to_count, &Options::retries)}});
}

Flags retention_flags() {
  return settings({
      {"--keep-days", "N", "Remove runs that started longer ago",
       into(to_positive, &Options::keep_days)},
      {"--keep-size", "SIZE", "Remove the oldest runs while the database is larger",
       into(to_size, &Options::keep_bytes)},
  });
}

Flags serving_flags() {
  using http::ServerOptions;
  const auto server = [](auto convert, auto member) {
    return into(convert, &Options::serving, member);
  };
  return secret("--admin-token", "An admin token for the server to accept, as in a container",
                text(&Options::admin_token)) +
         settings({
             {"--listen", "HOST:PORT", "On loopback, until there is a token [127.0.0.1:8750]",
              server(std::identity{}, &ServerOptions::listen)},
             {"--public-read", "", "Let anyone read, with no token", on(&Options::public_read)},
             {"--recluster-at", "HH:MM", "Re-cluster every day at this local time",
              text(&Options::recluster_at)},
             {"--log-format", "text|json", "Of the server's own log [text]",
              text(&Options::log_format)},
             {"--max-upload", "SIZE", "A request's body [4GB]",
              server(to_size, &ServerOptions::max_body_bytes)},
             {"--max-header", "SIZE", "A request's header [64KB]",
              server(to_size, &ServerOptions::max_header_bytes)},
             {"--max-connections", "N", "Open at once [1024]",
              server(to_positive, &ServerOptions::max_connections)},
             {"--max-uploads", "N", "Under way at once [256]",
              server(to_positive, &ServerOptions::max_uploads)},
             {"--idle-seconds", "N", "How long a client may stall [60]",
              server(to_positive, &ServerOptions::idle_seconds)},
             {"--min-rate", "SIZE", "How much of a body must come each second [1KB]",
              server(to_size, &ServerOptions::min_bytes_per_second)},
             {"--query-seconds", "N", "How long a query may take [30]",
              server(to_positive, &ServerOptions::query_seconds)},
         });
}

Flags github_account_flags() {
  using github::Account;
  const auto account = [](auto member) {
    return into(std::identity{}, &Options::github, &GithubOptions::account, member);
  };
  return settings(
             {{"--github-api", "URL", "GitHub's API [$GITHUB_API_URL, or https://api.github.com]",
               account(&Account::api_url)}}) +
         secret("--github-token", "What is shown to GitHub [$GH_TOKEN, or $GITHUB_TOKEN]",
                account(&Account::token));
}

Flags integration_flags() {
  const auto github = [](auto convert, auto member) {
    return into(convert, &Options::github, member);
  };
  return github_account_flags() +
         secret("--github-webhook-secret", "Turns /webhooks/github on",
                github(std::identity{}, &GithubOptions::webhook_secret)) +
         secret("--notify-url", "A Slack-compatible webhook, for what is new on trunk",
                into(to_link, &Options::notify_url)) +
         settings({
             {"--github-comments", "", "Keep one comment on each pull request that fails",
              github(to_switch, &GithubOptions::comments)},
             {"--github-login", "NAME", "Whose the token is, if an app's, such as my-app[bot]",
              github(std::identity{}, &GithubOptions::login)},
             {"--public-url", "URL", "Where people reach the dashboard, for links to it",
              into(to_link, &Options::public_url)},
         });
}

}  // namespace faultline::cli
