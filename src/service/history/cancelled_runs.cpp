#include "service/history/cancelled_runs.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/run_labels.h"
#include "model/try_id.h"
#include "store/runs/runs.h"

namespace faultline {
namespace {

bool is_cancelled_without_result(Connection& database, const JobRun& run) {
  return run.outcome == Outcome::unknown &&
         load_heading(database, run.id).fields.labels.contains(cancelled_label);
}

/// Whether `other` is a later try of one of the jobs that `cancelled` stands for.
bool replaces_cancelled_job(const RunFields& other, const RunFields& cancelled) {
  if (other.project != cancelled.project || other.pr != cancelled.pr) return false;
  if (other.is_untrusted && !cancelled.is_untrusted) return false;
  const TryId cancelled_try = TryId::of(cancelled);
  const TryId other_try = TryId::of(other);
  const auto order = cancelled_try.compare_in_time(other_try);
  if (!order || !std::is_lt(*order) || cancelled_try.axis != other_try.axis) return false;

  std::string_view rest = other.job;
  if (!consume(rest, before(cancelled.job, "${{"))) return false;
  if (contains(cancelled.job, "${{")) return true;
  if (rest.empty()) return cancelled.platform.empty();  // it had no runner yet
  // A matrix adds its values to the name, and a reusable workflow the names of its own jobs.
  return starts_with_any(rest, {" (", " / "});
}

}  // namespace

std::vector<ChangeReport> without_other_cancellations(Connection& database,
                                                      std::vector<ChangeReport> reports,
                                                      std::int64_t pr, std::string_view commit) {
  const RunFilter cancelled{.outcome = "unknown", .label = cancelled_label, .pr = pr};
  const std::vector<RowId> found = find_runs(database, cancelled, npos);
  const std::set<RowId> ids(found.begin(), found.end());
  std::erase_if(reports, [&](const ChangeReport& report) {
    return report.commit != commit && ids.contains(report.run);
  });
  return reports;
}

void drop_replaced_cancellations(ResultCache& cache, std::vector<CountedRun>& runs) {
  const auto run_of = [&](const CountedRun& counted) -> const JobRun& {
    return cache.shard_of(counted.id).run(counted.id);
  };
  std::set<RunId> replaced;
  for (const CountedRun& counted : runs) {
    const JobRun& run = run_of(counted);
    const auto replaces_it = [&](const CountedRun& other) {
      return replaces_cancelled_job(run_of(other).fields, run.fields);
    };
    if (is_cancelled_without_result(cache.database(), run) &&
        std::ranges::any_of(runs, replaces_it)) {
      replaced.insert(run.id);
    }
  }
  std::erase_if(runs, [&](const CountedRun& counted) { return replaced.contains(counted.id); });
}

}  // namespace faultline
