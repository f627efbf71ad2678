#include "verdict/comparison.h"

#include <map>
#include <set>

#include "model/run_fields.h"
#include "model/test_names.h"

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

/// Whether a log that does not name its passes must have run what the older one did.
bool ran_as_many_tests(const LogReport& older, const LogReport& newer) {
  if (newer.partial()) return false;
  if (!newer.reported) return newer.outcome == Outcome::passed && !older.reported;
  const Totals before = older.reported.value_or(Totals{});
  const Totals& now = *newer.reported;
  return now.skipped <= before.skipped &&
         now.passed + now.failed + now.errors >= before.passed + before.failed;
}

/// Whether `newer` got past an older failure outside tests. Having run tests proves it for a build
/// error, but not for a check, which may come after the tests.
bool got_past(const Failure& failure, const LogReport& newer) {
  if (newer.outcome == Outcome::passed) return true;
  const bool precedes_tests = failure.kind == Kind::build || failure.kind == Kind::dependency;
  return precedes_tests && newer.reported && !newer.partial();
}

}  // namespace

Comparison compare(const LogReport& older, const LogReport& newer) {
  const Identities before = identities_in(older);
  const Identities after = identities_in(newer);
  std::map<std::string, TestStatus> results;
  for (const TestResult& result : newer.results) {
    results.emplace(test_key(result.name), result.status);
  }
  const bool names_all = newer.reported && results.size() >= newer.reported->passed;

  Comparison comparison;
  std::set<std::string> passed_on_retry;
  for (const Failure& failure : newer.failures) {
    if (failure.flaky) {
      passed_on_retry.insert(test_key(failure.test));
      continue;
    }
    if (before.contains({test_key(failure.test), failure.cluster})) {
      comparison.unchanged.push_back(&failure);
    } else {
      comparison.added.push_back(&failure);
    }
  }
  for (const Failure& failure : older.failures) {
    const std::string key = test_key(failure.test);
    if (failure.flaky || after.contains({key, failure.cluster}) || has_test(after, key)) continue;
    const auto result = results.find(key);
    bool passed = result != results.end() && result->second == TestStatus::passed;
    if (key.empty()) {
      passed = got_past(failure, newer);
    } else if (result == results.end()) {
      passed = passed_on_retry.contains(key) || (!names_all && ran_as_many_tests(older, newer));
    }
    (passed ? comparison.fixed : comparison.not_run).push_back(&failure);
  }
  return comparison;
}

}  // namespace faultline
