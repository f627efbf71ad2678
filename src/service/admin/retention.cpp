#include "service/admin/retention.h"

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
  std::uint64_t removed = 0;
  while (!stop.stop_requested() && next_to_expire(*store_.read(), policy)) {
    removed += expire_some(policy);
  }
  give_space_back();
  return removed;
}

std::uint64_t Retention::expire_some(const RetentionPolicy& policy) {
  constexpr std::uint64_t runs_per_batch = 50;
  constexpr std::uint64_t failures_per_batch = 5000;
  const auto still = job_.hold_regrouping();
  std::uint64_t runs = 0;
  store_.write([&](Connection& database) {
    RunRemover remover(database, RunRemover::Mode::expire);
    runs = 0;
    for (std::uint64_t failures = 0; runs < runs_per_batch && failures < failures_per_batch;
         ++runs) {
      const std::optional<OldRun> run = next_to_expire(database, policy);
      if (!run) break;
      remover.remove(run->id);
      failures += run->failures;
    }
    remover.finish();
  });
  owes_checkpoint_ = true;
  return runs;
}

void Retention::erase(RowId run) {
  {
    const auto still = job_.hold_regrouping();
    store_.write([&](Connection& database) {
      RunRemover remover(database, RunRemover::Mode::erase);
      clusterer_.forget(remover.remove(run));
      remover.finish();
    });
  }
  owes_checkpoint_ = true;
  give_space_back();
}

void Retention::give_space_back() {
  if (!owes_checkpoint_.exchange(false)) return;
  if (!store_.checkpoint()) owes_checkpoint_ = true;
}

}  // namespace faultline
