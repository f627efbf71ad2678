#pragma once

#include <vector>

#include "model/token.h"
#include "store/db/connection.h"

namespace faultline {

RowId insert_token(Connection& database, const AccessToken& token);
void revoke_token(Connection& database, RowId id, Time at);
/// Returns every token, including revoked ones, oldest first.
std::vector<AccessToken> list_tokens(Connection& database);

}  // namespace faultline
