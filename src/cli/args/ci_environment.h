#pragma once

#include "github/account.h"
#include "http/server/query.h"

namespace faultline::cli {

/// From the variables that GitHub's own tools read.
github::Account github_account_in_environment();

/// The given run fields, and the others from the environment of GitHub Actions, GitLab or Jenkins.
/// If a commit is given that is not the one being built, the log is another job's and none is
/// added.
http::Parameters with_fields_of_ci(http::Parameters given);

}  // namespace faultline::cli
