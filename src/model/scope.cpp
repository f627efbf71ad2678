#include "model/scope.h"

#include <unordered_map>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {

std::string stable_name(std::string_view name) {
  constexpr std::size_t max_bytes = 200;
  static const Pattern directories(R"((^|[\s='"(])(?:[A-Z]:)?(?:[/\\][^\s/\\]+)+[/\\])");
  static const Pattern varying(R"(\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\d+:\d\d:\d\d(?:\.\d+)?)"
                               R"(|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)"
                               R"(|\b(?:0x)?[0-9a-f]{7,}\b|\d+(?:\.\d+){2,}|\d{4,})");
  std::string stable = replace_all(trim(clip(name, max_bytes)), scope_separator, " ");
  if (contains_any(stable, {"/", "\\"})) directories.replace(stable, "\\1");
  if (std::ranges::any_of(stable, is_digit)) varying.replace(stable, "#");
  return stable;
}

std::string_view programs_in(std::string_view scope, std::string_view step) {
  if (step.empty()) return scope;
  return after(scope, concat({stable_name(step), scope_separator}));
}

ScopeUse::ScopeUse(std::span<const Failure> failures) {
  if (std::ranges::adjacent_find(failures, std::not_equal_to{}, &Failure::scope) ==
      failures.end()) {
    return;
  }
  std::unordered_map<std::string_view, std::string_view> first_scopes;
  for (const Failure& failure : failures) {
    const auto [first, is_new] = first_scopes.emplace(failure.test, failure.scope);
    if (first->second != failure.scope) ambiguous_.insert(failure.test);
  }
}

}  // namespace faultline
