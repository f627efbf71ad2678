// Masks the varying parts of a message that the tokeniser cannot recognise one token at a time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Text that the tokeniser masks as one value. It replaces whatever a pattern finds to vary.
constexpr std::string_view any_value = " 0.0 ";

/// Replaces generated names and byte dumps, marks HTTP statuses, and sorts the items of lists and
/// sets. Returns a phrase for each kind of change that it made.
std::vector<std::string_view> rewrite_varying_parts(std::string& gist);

}  // namespace faultline
