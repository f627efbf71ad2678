#include "cli/args/options.h"

namespace faultline::cli {

Rules CommonOptions::load_rules() const { return config.empty() ? Rules() : Rules::load(config); }

Flags no_flags(CommonOptions& /*options*/) { return {}; }

Flags database_flag(DatabaseOptions& options) {
  return settings({{"--db", "FILE", "Use this database [faultline.db]", &options.database}});
}

Flags api_flags(ApiOptions& options) {
  return json_flag(options.json) + database_flag(options) +
         settings({{"--server", "URL", "Use this running server", &options.server}}) +
         secret("--token", "What a client shows the server", &options.token);
}

Flags project_flags(ApiOptions& options) {
  return api_flags(options) +
         settings({{"--project", "NAME", "Keeps tests and clusters apart from other projects'",
                    &options.project}});
}

Flags retention_flags(RetentionOptions& options) {
  return settings({
      {"--keep-days", "N", "Remove runs that started longer ago", AsPositive{&options.keep_days}},
      {"--keep-size", "SIZE", "Remove the oldest runs while the database is larger",
       AsSize{&options.keep_bytes}},
  });
}

Flags json_flag(bool& json) { return {{"--json", "", "Print JSON", &json}}; }

Flags limit_flag(std::uint64_t& limit) {
  return {{"--limit", "N", "How many to list [20]", AsPositive{&limit}}};
}

Flags author_flag(std::string& author) {
  return {{"--by", "NAME", "Who decides [$USER]", &author}};
}

Flags id_argument(std::string_view name, std::uint64_t& id) {
  return {{name, "", "Its number", AsPositive{&id}, Flag::Count::one}};
}

Flags reading_limit_flags(ReadingLimits& limits) {
  return settings({
      {"--max-expanded", "SIZE", "What a compressed file or an archive may unpack to [16GB]",
       AsSize{&limits.expanded_bytes}},
      {"--max-entries", "N", "Entries in an archive [100000]", AsPositive{&limits.entries}},
      {"--max-archive-results", "N", "Test results in an archive [5000000]",
       AsPositive{&limits.archive_results}},
      {"--max-failures", "N", "Failures kept of a log; the rest are counted [200000]",
       AsPositive{&limits.failures}},
      {"--max-xml-depth", "N", "How deep XML is read [256]", AsPositive{&limits.xml_depth}},
  });
}

Flags github_account_flags(github::Account& account) {
  return settings(
             {{"--github-api", "URL", "GitHub's API [$GITHUB_API_URL, or https://api.github.com]",
               &account.api_url}}) +
         secret("--github-token", "What is shown to GitHub [$GH_TOKEN, or $GITHUB_TOKEN]",
                &account.token);
}

}  // namespace faultline::cli
