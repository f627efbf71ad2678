// The problems of stored runs. They are worked out when read, from the runs' failures and from the
// links that the nightly job stored.
#pragma once

#include <span>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/clusters/history_links.h"

namespace faultline {

enum class FailureFilter : std::uint8_t {
  all,
  /// Only those that failed their run, each counted once among the parts of a job.
  breakages,
};

/// The problems that the runs have together. A cluster that a person has given a title gives it to
/// the problem that it leads. Of very many distinct messages, the later ones' clusters are left
/// out.
std::vector<Problem> load_problems(Connection& database, std::span<const RowId> runs,
                                   FailureFilter filter = FailureFilter::all);

/// The nightly job's part: the clusters that begin at one trunk commit, or fail and recover
/// together.
std::vector<HistoryLink> find_history_links(Connection& database, RowId project,
                                            const Policy& policy);

}  // namespace faultline
