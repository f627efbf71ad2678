#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/runs/tests.h"

namespace faultline {

struct TestFigures {
  std::string job;
  std::string platform;
  std::uint64_t passed = 0;
  /// Flakes included.
  std::uint64_t failed = 0;
  std::uint64_t flakes = 0;
  std::uint64_t skipped = 0;
  Duration median;
  Duration slowest;

  /// The sample that rates are of.
  std::uint64_t results() const { return passed + failed; }
};

struct TestSummary {
  TestFigures overall;
  std::vector<TestFigures> jobs;
  /// Its distinct errors, the most frequent first, counted within its history.
  std::vector<Cluster> clusters;
};

TestSummary summarise_test(std::span<const HistoryItem> history, const Policy& policy);

}  // namespace faultline
