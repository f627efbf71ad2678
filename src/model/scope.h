// The text of Failure::scope.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "faultline/report.h"

namespace faultline {

constexpr std::string_view scope_separator = " > ";

/// The name of a job, step or program without what varies from run to run: directories, dates,
/// times, hashes and long numbers. It never holds the separator.
std::string stable_name(std::string_view name);

/// The part of a scope that names programs: what follows `step`, or all of it if there is no step.
std::string_view programs_in(std::string_view scope, std::string_view step);

/// Finds which of a log's failures need their scope shown to be told from another: a test that
/// fails in two scopes, or errors outside tests that are not all in one. The failures must outlive
/// it.
class ScopeUse {
 public:
  explicit ScopeUse(std::span<const Failure> failures);
  bool tells_apart(const Failure& failure) const { return ambiguous_.contains(failure.test); }

 private:
  std::unordered_set<std::string_view> ambiguous_;  // test names
};

}  // namespace faultline
