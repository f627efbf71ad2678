// The names of owners: "@user", "@org/team" or an email address, in any letter case.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace faultline {

bool is_owner_name(std::string_view name);
/// The message for a name that `is_owner_name` refuses.
std::string why_not_an_owner(std::string_view name);

/// The name that a person typed, who may have left out its "@". Throws Error if it is not one.
std::string typed_owner_name(std::string_view typed);

bool has_owner(std::span<const std::string> owners, std::string_view name);

}  // namespace faultline
