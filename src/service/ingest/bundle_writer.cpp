#include "service/ingest/bundle_writer.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "service/history/verdicts.h"
#include "store/db/hidden_run_filter.h"
#include "store/history/evidence.h"
#include "store/history/flake_changes.h"
#include "store/history/flakes.h"
#include "store/runs/hidden_runs.h"
#include "verdict/shard.h"

namespace faultline {
namespace {

std::vector<Receipt> write_bundled_runs(Steps& steps, const Bundle& bundle,
                                        const Signing& signing) {
  std::vector<Receipt> receipts;
  receipts.reserve(bundle.runs.size());
  for (const NewRun& run : bundle.runs) {
    receipts.push_back(write_run(steps, run, bundle.text, signing));
    if (!run.source.empty()) note_source(steps.database(), receipts.back().run, run.source);
    steps.pause();
  }
  return receipts;
}

/// Calls `visit` with one new run of each shard that may hold a flake. An archive may hold a
/// thousand parts of one shard.
void for_each_changed_shard(Connection& database, const Bundle& bundle,
                            std::span<const Receipt> receipts,
                            const std::function<void(RowId run)>& visit) {
  std::set<RowId> seen;
  for (std::size_t i = 0; i < receipts.size(); ++i) {
    const auto [run, is_new] = receipts[i];
    if (!is_new || seen.contains(run)) continue;
    const std::vector<RowId> shard = runs_of_shard(database, run);
    seen.insert(shard.begin(), shard.end());
    // A run that is alone has a flake only if it retried a test itself.
    if (shard.size() > 1 || std::ranges::any_of(bundle.runs[i].report.failures, &Failure::flaky)) {
      visit(run);
    }
  }
}

}  // namespace

bool fits_one_transaction(const Bundle& bundle, std::uint64_t free_bytes) {
  // The work is counted in test results, which are the cheapest rows.
  constexpr std::uint64_t max_work = 20'000;
  constexpr std::uint64_t work_per_failure = 8;
  constexpr std::uint64_t work_per_run = 100;
  constexpr std::uint64_t text_bytes_per_work = 1000;
  // Each row may change a page of its own in some index.
  constexpr std::uint64_t free_bytes_per_work = 16384;
  std::uint64_t work = bundle.text.size() / text_bytes_per_work;
  for (const NewRun& run : bundle.runs) {
    work +=
        work_per_run + run.report.failures.size() * work_per_failure + run.report.results.size();
  }
  return work <= std::min(max_work, free_bytes / free_bytes_per_work);
}

std::optional<std::vector<Receipt>> write_bundle(Connection& database, const Bundle& bundle,
                                                 const Signing& signing) {
  const auto has_to_wait = [&](const NewRun& run) { return depends_on_hidden_run(database, run); };
  if (has_hidden_runs(database) && std::ranges::any_of(bundle.runs, has_to_wait)) {
    return std::nullopt;
  }
  Steps steps(database);
  std::vector<Receipt> receipts = write_bundled_runs(steps, bundle, signing);
  for_each_changed_shard(database, bundle, receipts,
                         [&](RowId run) { update_flakes(database, run); });
  return receipts;
}

std::vector<Receipt> write_bundle(Slices& slices, const Bundle& bundle, const Signing& signing) {
  std::vector<Receipt> receipts = write_bundled_runs(slices, bundle, signing);
  // These shards cannot change meanwhile, since other uploads to them wait.
  FlakeChanges flakes;
  slices.read([&](Connection& database) {
    for_each_changed_shard(database, bundle, receipts, [&](RowId run) {
      if (!may_hold_flake(database, run)) return;
      const Shard shard(load_job_runs(database, runs_of_shard(database, run)));
      flakes.compare(database, shard.runs(), shard.flakes());
    });
  });
  flakes.write(slices);
  publish_hidden_runs(slices.database());
  return receipts;
}

}  // namespace faultline
