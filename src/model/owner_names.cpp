#include "model/owner_names.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline {

bool is_owner_name(std::string_view name) {
  constexpr std::size_t max_name_bytes = 254;
  static const Pattern form(R"(^(?:@\w[\w-]*(?:/\w[\w.-]*)?|[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+)$)");
  return name.size() <= max_name_bytes && form.matches(name);
}

std::string why_not_an_owner(std::string_view name) {
  return concat({"an owner is @user, @org/team or an email address, not '", name, "'"});
}

std::string typed_owner_name(std::string_view typed) {
  typed = trim_space(typed);
  std::string name = concat({contains(typed, "@") ? "" : "@", typed});
  if (!is_owner_name(name)) throw Error(Error::Code::invalid, why_not_an_owner(typed));
  return name;
}

bool has_owner(std::span<const std::string> owners, std::string_view name) {
  return std::ranges::any_of(owners, [&](const std::string& owner) {
    return std::ranges::equal(owner, name, {}, lower_case, lower_case);
  });
}

}  // namespace faultline
