#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "client/http_client.h"

namespace faultline::cli {
namespace {

struct TokenCreateOptions : ApiOptions {
  /// The new token's name, scopes and restrictions.
  Parameters new_token;
};

Flags token_create_flags(TokenCreateOptions& options) {
  const auto field = [&](std::string_view name) { return AsParameter{&options.new_token, name}; };
  // This --project is not a setting, so FAULTLINE_PROJECT does not restrict a new token.
  return api_flags(options) +
         Flags{{"NAME", "", "What it is for", field("name")},
               {"--scope", "read|ingest|admin", "What it may do; may be repeated", field("scope"),
                Flag::Count::one_or_more},
               {"--project", "NAME", "Only in this project", field("project")},
               {"--pull-requests-only", "", "Its uploads cannot change trunk's history",
                field("pull_requests_only")}};
}

struct TokenRevokeOptions : ApiOptions {
  std::string name_or_id;
};

Flags token_revoke_flags(TokenRevokeOptions& options) {
  return api_flags(options) +
         Flags{{"TOKEN", "", "Its name or number", &options.name_or_id, Flag::Count::one}};
}

std::string describe_new_token(const api::NewToken& token) { return token.secret + '\n'; }

std::string describe_token(const api::Token& token) {
  constexpr std::size_t name_column = 27;
  std::string rights = joined(token.scopes, ", ");
  if (!token.project.empty()) rights += " in " + token.project;
  if (token.pull_requests_only) rights += ", pull requests only";
  const bool is_revoked = !token.revoked_at.empty();
  return fmt::format("{:>5}  {:<7} {}  {}\n", token.id, is_revoked ? "revoked" : "made",
                     date_part(is_revoked ? token.revoked_at : token.created_at),
                     fit(concat({token.name, ": ", rights}), name_column));
}

std::string describe_tokens(const api::Page<api::Token>& tokens) {
  std::string text;
  for (const api::Token& token : tokens.items) text += describe_token(token);
  return text.empty() ? "None, so the server is open to this machine and no other.\n" : text;
}

void run_token_create(const TokenCreateOptions& options) {
  // The first token may be needed before any log has been stored.
  print_answer(options, post_creating_database(options, "/tokens", options.new_token),
               describe_new_token);
}

void run_token_list(const ApiOptions& options) {
  print_answer(options, call_api(options, "GET", "/tokens"), describe_tokens);
}

void run_token_revoke(const TokenRevokeOptions& options) {
  const std::string body =
      call_api(options, "DELETE", "/tokens/" + escape_in_url(options.name_or_id));
  print_answer(options, body, describe_token);
}

}  // namespace

void add_token_commands(CommandList& commands) {
  commands.add_group({"token", "Let clients in", "list"});
  commands.add(
      {"token create", "Make a token, and print it this once", "ci --scope ingest --project shop"},
      token_create_flags, run_token_create);
  commands.add({"token list", "List the tokens, without their secrets", "--db ci.db"}, api_flags,
               run_token_list);
  commands.add({"token revoke", "Stop a token from working", "ci"}, token_revoke_flags,
               run_token_revoke);
}

}  // namespace faultline::cli
