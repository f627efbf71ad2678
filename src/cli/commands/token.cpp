#include <fmt/format.h>

#include "cli/api/endpoint.h"
#include "cli/api/requests.h"
#include "client/http_client.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_token(Json token) {
  std::string rights;
  for (const std::string_view scope : list_at(token, "scopes")) extend(rights, ", ", scope);
  if (const std::string_view project = text_at(token, "/project"); !project.empty()) {
    rights += concat({" in ", project});
  }
  if (token["pull_requests_only"].get_bool()) rights += ", pull requests only";
  const std::string_view revoked = text_at(token, "/revoked_at");
  return fmt::format("{:>5}  {:<7} {}  {}\n", count_at(token, "id"),
                     revoked.empty() ? "made" : "revoked",
                     before(revoked.empty() ? text_at(token, "/created_at") : revoked, "T"),
                     fit(concat({text_at(token, "/name"), ": ", rights}), 27));
}

std::string describe_tokens(Json list) {
  std::string text;
  for (const Json token : list_at(list, "items")) text += describe_token(token);
  return text.empty() ? "None, so the server is open to this machine and no other.\n" : text;
}

}  // namespace

void run_token_create(const Options& options) {
  // A first token may come before the first log, so this does make a database.
  Progress progress;
  const http::Response answer =
      Endpoint::open(options, Store::Access::write, progress)
          ->call({"POST", http::make_target("/api/v1/tokens", options.parameters)});
  show(options, answer.body, [](Json token) { return concat({text_at(token, "/secret"), "\n"}); });
}

void run_token_list(const Options& options) {
  show(options, ask(options, "GET", "/tokens", {}), describe_tokens);
}

void run_token_revoke(const Options& options) {
  show(options, ask(options, "DELETE", "/tokens/" + escape_in_url(options.subject), {}),
       describe_token);
}

}  // namespace faultline::cli
