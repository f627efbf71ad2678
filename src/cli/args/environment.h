// Reading environment variables.
#pragma once

#include <initializer_list>
#include <string>

#include "github/account.h"

namespace faultline::cli {

/// The variable's value, or an empty string if it is not set.
std::string environment(const std::string& variable);
/// The first value that is not empty among these variables.
std::string first_in_environment(std::initializer_list<std::string> variables);

std::string current_user();
/// The account given by the variables that GitHub's own tools read.
github::Account github_account_in_environment();

}  // namespace faultline::cli
