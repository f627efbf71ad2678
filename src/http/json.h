// The JSON that the API and `--json` print; docs/api.md describes it.
#pragma once

#include <span>
#include <string>

#include "faultline/triage.h"
#include "service/explanation.h"
#include "service/recluster_job.h"
#include "store/clusters.h"
#include "store/runs.h"
#include "store/tests.h"

namespace faultline::http {

/// A stored run with one page of its failures.
struct RunView {
  StoredRun run;
  Page<Failure> failures;
  std::vector<Cluster> clusters;
};

struct ClusterView {
  StoredCluster cluster;
  std::vector<DailyCount> days;
  Page<RunFailure> examples;
};

std::string to_json(std::span<const LogReport> logs, std::span<const Cluster> clusters);
std::string to_json(const RunView& run);
std::string to_json(const Page<RunView>& runs);
std::string to_json(const Page<StoredRun>& runs);
std::string to_json(const ClusterView& cluster);
std::string to_json(const Page<StoredCluster>& clusters);
std::string to_json(const Page<StoredTest>& tests);
std::string to_json(const StoredTest& test, const Page<HistoryItem>& history);
std::string to_json(const Explanation& explanation);
std::string to_json(const ReclusterStatus& status);

}  // namespace faultline::http
