#include "store/admin/tokens.h"

namespace faultline {

RowId insert_token(Connection& database, const AccessToken& token) {
  return database.insert_row("tokens", {{"name", token.name},
                                        {"hash", Blob{token.hash}},
                                        {"scopes", token.grant.scopes()},
                                        {"project", token.grant.project},
                                        {"pull_requests_only", token.grant.pull_requests_only},
                                        {"created_at", token.created_at}});
}

void revoke_token(Connection& database, RowId id, Time at) {
  database.execute("UPDATE tokens SET revoked_at = ? WHERE id = ?", {at, id});
}

std::vector<AccessToken> list_tokens(Connection& database) {
  constexpr std::string_view sql = R"(
      SELECT id, name, hash, scopes, created_at, revoked_at, project, pull_requests_only
      FROM tokens ORDER BY id)";
  std::vector<AccessToken> tokens;
  for (Rows row = database.query(sql); row.next();) {
    tokens.push_back({row.integer(), row.text(), row.text(), Grant::of_scopes(row.bytes()),
                      row.time(), row.optional_time()});
    tokens.back().grant.project = row.text();
    tokens.back().grant.pull_requests_only = row.flag();
  }
  return tokens;
}

}  // namespace faultline
