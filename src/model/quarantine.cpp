#include "model/quarantine.h"

#include <set>

#include "base/text.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {
namespace {

std::string_view usual_spelling(std::string_view platform) {
  if (platform == "mac") return "macos";
  return platform == "win" ? "windows" : platform;
}

}  // namespace

bool Quarantine::covers_test(std::string_view key) const {
  const std::string own = test_key(test);
  const auto is_own = [&](std::string_view name) {
    return name == own || (in_any_module && name.ends_with("." + own));
  };
  return is_own(key) || is_own(test_family(key));
}

bool Quarantine::covers_platform(std::string_view platform) const {
  const std::string whole = to_lower(platform);
  std::set<std::string_view> names{whole};
  for (const std::string_view word : words_of(whole)) names.insert(usual_spelling(word));
  return platforms.empty() || std::ranges::any_of(platforms, [&](const std::string& own) {
           return names.contains(usual_spelling(own));
         });
}

std::vector<std::string> parse_platforms(std::string_view list) {
  std::set<std::string> platforms;
  for (const std::string_view item : split(list, ",")) {
    if (!trim(item).empty()) platforms.insert(to_lower(trim(item)));
  }
  return {platforms.begin(), platforms.end()};
}

}  // namespace faultline
