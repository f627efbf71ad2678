#include "model/quarantine.h"

#include <set>

#include "base/text.h"
#include "model/pytorch_names.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {
namespace {

std::string_view usual_spelling(std::string_view platform) {
  if (platform == "mac") return "macos";
  if (platform == "dynamo_wrapped") return "dynamo";
  return platform == "win" ? "windows" : platform;
}

}  // namespace

bool Quarantine::covers_test(std::string_view key) const {
  const std::string own = test_key(test);
  const auto is_own = [&](std::string_view name) {
    return name == own || (in_any_module && is_disabled_by(name, own));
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

bool Quarantine::covers_run(const RunFields& run) const {
  if (covers_platform(run.platform)) return true;
  for (std::string_view label : run.labels) {
    if (consume(label, "platform:") && covers_platform(label)) return true;
  }
  if (!in_any_module) return false;
  const std::string job = to_lower(run.job);
  return std::ranges::any_of(words_of(job), [&](std::string_view word) {
    // A job that runs on Linux may name the system that it builds for.
    const bool counts =
        is_pytorch_configuration(word) || (run.platform.empty() && is_pytorch_system(word));
    return counts && covers_platform(word);
  });
}

std::string_view quarantine_stem(std::string_view key) {
  std::string_view stem = test_leaf(test_family(key));
  while (without_dtype_suffix(stem) != stem) stem = without_dtype_suffix(stem);
  return stem;
}

std::vector<std::string> parse_platforms(std::string_view list) {
  std::set<std::string> platforms;
  for (const std::string_view item : split(list, ",")) {
    if (!trim(item).empty()) platforms.insert(to_lower(trim(item)));
  }
  return {platforms.begin(), platforms.end()};
}

}  // namespace faultline
