// What a token for pull requests may upload. Anyone who can open a pull request may read such a
// token, so its uploads must not be able to change the history of trunk.
#pragma once

#include "model/run_fields.h"
#include "model/token.h"
#include "store/db/connection.h"

namespace faultline {

/// The fields to store for an upload under `grant`. Throws Error if the grant is for pull requests
/// and the upload names none.
RunFields fields_allowed_by(const Grant& grant, RunFields fields);

/// Throws Error if the grant is for pull requests and the upload's commit has runs on a branch.
void require_allowed_commit(Connection& database, const Grant& grant, const RunFields& fields);

}  // namespace faultline
