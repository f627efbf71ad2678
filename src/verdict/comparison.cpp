#include "verdict/comparison.h"

#include <map>
#include <set>

#include "model/run_fields.h"

namespace faultline {
namespace {

using Identities = std::set<std::pair<std::string, std::uint64_t>>;

Identities identities_in(const LogReport& log) {
  Identities identities;
  for (const Failure& failure : log.failures) {
    if (!failure.flaky) identities.emplace(test_key(failure.test), failure.cluster);
  }
  return identities;
}

bool has_test(const Identities& identities, const std::string& key) {
  const auto found = identities.lower_bound({key, 0});
  return !key.empty() && found != identities.end() && found->first == key;
}

}  // namespace

Comparison compare(const LogReport& older, const LogReport& newer) {
  const Identities before = identities_in(older);
  const Identities after = identities_in(newer);
  std::map<std::string, TestStatus> results;
  for (const TestResult& result : newer.results) {
    results.emplace(test_key(result.name), result.status);
  }
  const bool ran_all = newer.outcome == Outcome::passed || (newer.reported && !newer.partial());

  Comparison comparison;
  for (const Failure& failure : newer.failures) {
    if (failure.flaky) continue;
    (before.contains({test_key(failure.test), failure.cluster}) ? comparison.unchanged
                                                                : comparison.added)
        .push_back(&failure);
  }
  for (const Failure& failure : older.failures) {
    const std::string key = test_key(failure.test);
    if (failure.flaky || after.contains({key, failure.cluster}) || has_test(after, key)) continue;
    const auto result = results.find(key);
    const bool passed = result == results.end() ? ran_all : result->second == TestStatus::passed;
    (passed ? comparison.fixed : comparison.not_run).push_back(&failure);
  }
  return comparison;
}

}  // namespace faultline
