#pragma once

#include "cli/args/flag.h"

namespace faultline::cli {

/// Returns the given run fields, with the missing ones taken from the environment of GitHub
/// Actions, GitLab or Jenkins. If the given commit is not the one being built, the log is from
/// another job, so nothing is added.
Parameters add_fields_from_ci(Parameters given);

}  // namespace faultline::cli
