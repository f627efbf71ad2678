#include "verdict/shard.h"

#include <ranges>
#include <set>
#include <tuple>

#include "model/git_names.h"
#include "verdict/retest.h"

namespace faultline {
namespace {

RunId find_pass_among(const JobRun& run, const JobRun::Failed& failed,
                      std::span<const std::vector<const JobRun*>> tries) {
  if (failed.passed_on_retry) return run.id;
  for (const auto& others : tries) {
    const Retest retest = retest_of(run, failed.symptom, others);
    if (retest.result == Retest::Result::passed) return retest.run;
  }
  return 0;
}

}  // namespace

std::vector<Shard> Shard::partition(std::vector<JobRun> runs) {
  using Key = std::tuple<std::string, std::string, std::string, std::int64_t, std::string>;
  std::map<Key, std::vector<JobRun>> groups;
  for (JobRun& run : runs) {
    const RunFields& fields = run.fields;
    const Key key{fields.project, fields.job, fields.platform, fields.pr.value_or(0),
                  fields.pr ? "" : fields.branch};
    groups[key].push_back(std::move(run));
  }
  std::vector<Shard> shards;
  shards.reserve(groups.size());
  for (auto& [key, members] : groups) shards.emplace_back(std::move(members));
  return shards;
}

Shard::Shard(std::vector<JobRun> runs) : runs_(std::move(runs)) {
  std::ranges::sort(runs_, {}, &JobRun::id);
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    const TryId id = TryId::of(runs_[index].fields);
    auto own =
        std::ranges::find_if(tries_, [&](const Try& each) { return each.id.is_same_try(id); });
    if (own == tries_.end()) own = tries_.insert(own, {id});
    std::optional<Time>& start = own->id.started_at;
    if (id.started_at && (!start || id.started_at < start)) start = id.started_at;
    own->parts.push_back(index);
    try_of_run_.push_back(own - tries_.begin());
  }
  std::map<std::string_view, int> attempts;
  for (const Try& each : tries_) ++attempts[each.id.build];
  for (Try& each : tries_) {
    each.shares_build = !each.id.build.empty() && attempts[each.id.build] > 1;
  }
}

const JobRun& Shard::run(RunId id) const {
  return *std::ranges::lower_bound(runs_, id, {}, &JobRun::id);
}

bool Shard::is_before(const Try& one, const Try& other) {
  if (one.id.axis != other.id.axis) return false;
  if (const auto order = one.id.compare_in_time(other.id)) return std::is_lt(*order);
  const bool are_two_builds = (one.shares_build && !other.id.build.empty()) ||
                              (other.shares_build && !one.id.build.empty());
  return !are_two_builds && one.id.attempt < other.id.attempt;
}

const Shard::Try& Shard::try_of(const JobRun& run) const {
  return tries_[try_of_run_.at(&run - runs_.data())];
}

/// Whether no try is known to be later. Several tries are last if nothing orders them.
bool Shard::is_last(const Try& which) const {
  return std::ranges::none_of(std::views::reverse(tries_),
                              [&](const Try& other) { return is_before(which, other); });
}

Shard::Counterparts Shard::counterparts_of(const JobRun& run, const Try& other) const {
  const Try& own = try_of(run);
  // An older build that is run again tests its older merge, and says nothing of a newer one.
  const bool is_older_build = other.id.has_lower_number_than(own.id);
  Counterparts same_file;
  Counterparts same_kind;
  Counterparts other_kind;
  for (const std::size_t index : other.parts) {
    const JobRun& part = runs_[index];
    if (part.fields.is_untrusted && !run.fields.is_untrusted) continue;
    if (is_older_build && !is_same_commit(part.fields.base, run.fields.base)) continue;
    if (part.is_xml() != run.is_xml()) {
      other_kind.push_back(&part);
    } else {
      (part.fields.file == run.fields.file ? same_file : same_kind).push_back(&part);
    }
  }
  if (!same_file.empty()) return same_file;

  // Files of other names that differ only in their start time are most likely a matrix.
  if (own.id.build == other.id.build && own.id.attempt == other.id.attempt) return {};
  if (same_kind.empty()) return other_kind;
  // A file that both tries have repeats its namesake, and not this run.
  std::set<std::string_view> own_files;
  for (const std::size_t index : own.parts) own_files.insert(runs_[index].fields.file);
  std::erase_if(same_kind,
                [&](const JobRun* part) { return own_files.contains(part->fields.file); });
  return same_kind;
}

std::optional<CountedRun> Shard::count_earlier_run(const JobRun& run, const Try* last) const {
  if (run.outcome == Outcome::passed) return std::nullopt;
  CountedRun counted{.id = run.id, .has_later_try = true};
  std::set<std::int64_t> failed_again;
  // A partial run, or one of unknown outcome, may hide failures, which only a try that met no
  // outage would show.
  bool leaves_doubt = run.outcome == Outcome::unknown || run.is_partial;
  for (const Try& later : tries_) {
    if (!is_before(try_of(run), later)) continue;
    if (last != nullptr && &later != last && !is_before(later, *last)) continue;
    const Counterparts others = counterparts_of(run, later);
    if (!others.empty() && std::ranges::none_of(others, &JobRun::met_outage)) leaves_doubt = false;
    const bool is_judged = last != nullptr ? &later == last : is_last(later);
    for (const JobRun::Failed& failed : run.failures) {
      const auto [result, by] = retest_of(run, failed.symptom, others);
      if (result == Retest::Result::passed) counted.passed_later.emplace(failed.ordinal, by);
      if (result == Retest::Result::failed && is_judged) failed_again.insert(failed.ordinal);
    }
  }
  const auto stands = [&](const JobRun::Failed& failed) {
    return !failed.is_outage && !failed.passed_on_retry && !failed.is_tolerated &&
           !counted.passed_later.contains(failed.ordinal) && !failed_again.contains(failed.ordinal);
  };
  if (!leaves_doubt && std::ranges::none_of(run.failures, stands)) return std::nullopt;
  return counted;
}

std::vector<CountedRun> Shard::runs_that_count() const {
  // Fields that contradict one another can put a later try after every try. Then all count.
  const bool has_last = std::ranges::any_of(tries_, [&](const Try& each) { return is_last(each); });
  std::vector<CountedRun> counted;
  for (const JobRun& run : runs_) {
    if (!has_last || is_last(try_of(run))) {
      counted.push_back({run.id});
    } else if (auto earlier = count_earlier_run(run, nullptr)) {
      counted.push_back(*std::move(earlier));
    }
  }
  return counted;
}

std::vector<CountedRun> Shard::earlier_runs_that_count(RunId id) const {
  const JobRun& last = run(id);
  const Try& last_try = try_of(last);
  std::vector<CountedRun> counted;
  for (const JobRun& earlier : runs_) {
    if (earlier.outcome == Outcome::passed || !is_before(try_of(earlier), last_try)) continue;
    const Counterparts others = counterparts_of(earlier, last_try);
    if (std::ranges::find(others, &last) == others.end()) continue;
    if (auto standing = count_earlier_run(earlier, &last_try)) {
      counted.push_back(*std::move(standing));
    }
  }
  return counted;
}

std::vector<Shard::Counterparts> Shard::counterparts_on_same_code(const JobRun& run) const {
  std::vector<Counterparts> all;
  const Try& own = try_of(run);
  for (const Try& each : tries_) {
    if (!is_before(own, each) && !is_before(each, own)) continue;
    // A pull request that is merged with another base is other code.
    Counterparts& counterparts = all.emplace_back(counterparts_of(run, each));
    std::erase_if(counterparts, [&](const JobRun* part) {
      return !is_same_commit(part->fields.base, run.fields.base);
    });
  }
  return all;
}

RunId Shard::find_pass(const JobRun& run, const JobRun::Failed& failed) const {
  return find_pass_among(run, failed, counterparts_on_same_code(run));
}

std::vector<Flake> Shard::flakes() const {
  std::vector<Flake> flakes;
  for (const JobRun& run : runs_) {
    if (run.failures.empty() || run.fields.is_untrusted) continue;
    const std::vector<Counterparts> others = counterparts_on_same_code(run);
    for (const JobRun::Failed& failed : run.failures) {
      const RunId pass = find_pass_among(run, failed, others);
      if (pass != 0) flakes.push_back({run.id, failed.ordinal, failed.symptom.test, pass});
    }
  }
  return flakes;
}

std::int64_t Shard::count_failed_tries(Symptom symptom) const {
  std::set<const Try*> failing;
  for (const JobRun& run : runs_) {
    const JobRun::Failed* failed = run.find(symptom);
    if (failed == nullptr) continue;
    if (find_pass(run, *failed) != 0) return 0;
    failing.insert(&try_of(run));
  }
  // A log and its XML report that give different start times are not two failures.
  const auto count_kind = [&](bool is_xml) {
    return std::ranges::count_if(failing, [&](const Try* each) {
      return std::ranges::any_of(each->parts,
                                 [&](std::size_t part) { return runs_[part].is_xml() == is_xml; });
    });
  };
  return std::max(count_kind(/*is_xml=*/true), count_kind(/*is_xml=*/false));
}

}  // namespace faultline
