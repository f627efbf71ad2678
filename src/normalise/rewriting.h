// What varies in a message and cannot be told from one token alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// What the tokeniser takes for one value that varies.
constexpr std::string_view any_value = " 0.0 ";

/// Replaces generated names and byte dumps, marks HTTP statuses, and sorts the items of lists and
/// sets. Returns a phrase for each kind of change that it made.
std::vector<std::string_view> rewrite_varying_parts(std::string& gist);

}  // namespace faultline
