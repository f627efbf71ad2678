#include "service/admin/retention.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"
#include "store/admin/purge.h"
#include "store/db/hidden_run_filter.h"
#include "store/db/slices.h"
#include "store/runs/runs.h"

namespace faultline {

Retention::Hold Retention::hold(RowId run) {
  const std::scoped_lock lock(held_mutex_);
  return {this, [this, entry = held_.insert(run)](const void* /*self*/) {
            const std::scoped_lock releasing(held_mutex_);
            held_.erase(entry);
          }};
}

std::optional<OldRun> Retention::next_to_expire(Connection& database,
                                                const RetentionPolicy& policy) {
  std::unique_lock lock(held_mutex_);
  const RowId first_held = held_.empty() ? INT64_MAX : *held_.begin();
  lock.unlock();
  const std::optional<OldRun> run = oldest_run(database, first_held);
  if (!run) return std::nullopt;
  const bool is_old = policy.age && run->at < now() - *policy.age;
  const bool is_in_the_way =
      policy.bytes && !run->is_only_run && bytes_in_use(database) > *policy.bytes;
  return is_old || is_in_the_way ? run : std::nullopt;
}

std::uint64_t Retention::enforce(const RetentionPolicy& policy, const std::stop_token& stop) {
  clean_up();
  // A set, since a run is expired twice if its slice was undone.
  std::set<RowId> expired;
  while (!stop.stop_requested() && next_to_expire(*store_.read(), policy)) {
    const auto still = job_.hold_regrouping();
    remove_in_slices([&](Slices& slices) { expire_some(slices, policy, expired); });
  }
  give_space_back();
  return expired.size();
}

void Retention::expire_some(Steps& steps, const RetentionPolicy& policy, std::set<RowId>& expired) {
  // Large uploads and re-clustering wait for a whole batch.
  constexpr std::uint64_t runs_per_batch = 50;
  constexpr std::uint64_t failures_per_batch = 5000;
  for (std::uint64_t runs = 0, failures = 0; runs < runs_per_batch && failures < failures_per_batch;
       ++runs) {
    const std::optional<OldRun> run = next_to_expire(steps.database(), policy);
    if (!run) return;
    hide_expired_run(steps.database(), run->id);
    expired.insert(run->id);
    purge(steps);
    failures += run->failures;
  }
}

void Retention::erase(RowId run) {
  load_heading(*store_.read(), run);  // throws if there is no such run
  {
    const auto still = job_.hold_regrouping();
    remove_in_slices([&](Slices& slices) {
      if (!has_run(slices.database(), run)) return;
      hide_erased_run(slices, run);
      purge(slices);
    });
  }
  give_space_back();
}

void Retention::clean_up() {
  if (!has_hidden_runs(*store_.read())) return;
  const auto still = job_.hold_regrouping();
  try_to_clean_up();
}

void Retention::try_to_clean_up() try {
  if (!has_hidden_runs(*store_.read())) return;
  remove_in_slices([](Slices& /*slices*/) {});
  give_space_back();
} catch (const Error& error) {
  spdlog::warn("cannot remove the rest of an unfinished run yet: {}", error.what());
}

void Retention::add_in_slices(const std::function<void(Slices&)>& work) {
  // The work remembers the ids of signatures and clusters from one slice to the next.
  const auto still = job_.hold_regrouping();
  if (has_unfinished_work(*store_.read())) remove_in_slices([](Slices& /*slices*/) {});
  try {
    Slices slices(store_, Slices::Purpose::add);
    work(slices);
    slices.finish();
  } catch (...) {
    try_to_clean_up();
    throw;
  }
}

void Retention::store_with_room(const std::function<void(std::uint64_t)>& store) {
  try {
    std::uint64_t free_bytes = store_.require_room();
    // While the excess is small beside the room that is left, the schedule will remove it in time.
    constexpr std::uint64_t room_per_excess = 8;
    if (standing_policy_.bytes &&
        bytes_in_use(*store_.read()) > *standing_policy_.bytes + free_bytes / room_per_excess) {
      enforce(standing_policy_);
      free_bytes = store_.require_room();
    }
    store(free_bytes);
    return;
  } catch (const Error& error) {
    if (error.code() != Error::Code::no_room) throw;
  }
  enforce(standing_policy_);
  // A removal on another thread may have the reserve, and be about to make room.
  const std::uint64_t free_bytes = [&] {
    const auto alone = store_.exclude_slices();
    return store_.require_room();
  }();
  store(free_bytes);
}

void Retention::remove_in_slices(const std::function<void(Slices&)>& work) {
  const auto attempt = [&](Slices::Purpose purpose) {
    Slices slices(store_, purpose);
    purge(slices);
    work(slices);
    release_free_pages(slices);
    slices.finish();
  };
  try {
    attempt(Slices::Purpose::remove);
  } catch (const Error& error) {
    if (error.code() != Error::Code::no_room) throw;
    attempt(Slices::Purpose::remove_cautiously);
  }
  owes_checkpoint_ = true;
}

void Retention::purge(Steps& steps) {
  for (const RowId project : purge_hidden_runs(steps)) clusterer_.forget(project);
}

void Retention::give_space_back() {
  if (!owes_checkpoint_.exchange(false)) return;
  if (!store_.checkpoint()) owes_checkpoint_ = true;
}

}  // namespace faultline
