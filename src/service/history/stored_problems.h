// The problems of stored runs. They are worked out when read, from the runs' failures and from the
// links that the nightly job stored.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/clusters/history_links.h"
#include "store/runs/failures.h"

namespace faultline {

enum class FailureFilter : std::uint8_t {
  all,
  /// Only the failures that made their run fail. One that several runs of a try report counts once.
  breakages,
};

/// Returns the problems among the failures of all the runs. If a person has given a title to a
/// problem's leading cluster, the problem takes that title. Only the first 5,000 distinct messages
/// are loaded; clusters that first appear after those are left out.
std::vector<Problem> load_problems(Connection& database, std::span<const RowId> runs,
                                   FailureFilter filter = FailureFilter::all);

/// The same among the failures for which `is_wanted` is true.
std::vector<Problem> load_problems(
    Connection& database, std::span<const RowId> runs,
    const std::function<bool(RowId run, const FailureOutline&)>& is_wanted);

/// Gives each problem the title that a person gave its leading cluster, if any did.
void apply_given_titles(Connection& database, std::span<Problem> problems);

/// Finds, for the nightly job, the clusters that began to fail at the same trunk commit, or that
/// fail and recover together.
std::vector<HistoryLink> find_history_links(Connection& database, RowId project,
                                            const Policy& policy);

}  // namespace faultline
