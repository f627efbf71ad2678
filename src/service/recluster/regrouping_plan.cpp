#include "service/recluster/regrouping_plan.h"

#include "cluster/clustering.h"

namespace faultline {

RegroupingPlan::RegroupingPlan(Store& store, RowId project, const CustomRules& rules,
                               Executor& executor) {
  load(*store.read(), project, rules, executor);
  std::vector<std::uint64_t> groups = Clustering(executor.sketcher()).place(stored_.signatures);
  if (!stored_.corrections.empty()) correct(groups);
  assign_clusters(groups);
}

void RegroupingPlan::load(Connection& database, RowId project, const CustomRules& rules,
                          Executor& executor) {
  const std::uint64_t signing = signing_digest(rules);
  stored_ = load_grouping(database, project, signing);
  index_of_.reserve(stored_.signatures.size());
  for (const Signature& signature : stored_.signatures) {
    index_of_.emplace(signature.id, index_of_.size());
  }

  std::unordered_map<RowId, std::uint64_t> signed_again;
  for_each_stale_batch(database, project, signing, [&](const StaleMessages& batch) {
    auto id = batch.ids.begin();
    for (Signature& signature : executor.sign(batch.messages)) {
      changes_.relinks.push_back({*id, signature.id});
      signed_again.emplace(*id++, signature.id);
      if (!index_of_.emplace(signature.id, index_of_.size()).second) continue;
      stored_.signature_clusters.push_back(
          cluster_of_signature(database, project, signature.id).value_or(0));
      stored_.signatures.push_back(std::move(signature));
    }
  });
  const auto update = [&](StoredGrouping::Example& example) {
    if (const auto found = signed_again.find(example.message); found != signed_again.end()) {
      example.signature = found->second;
    }
  };
  for (StoredGrouping::Founded& cluster : stored_.clusters) update(cluster.founder);
  for (auto& [example, other] : stored_.corrections) {
    update(example);
    if (other) update(*other);
  }
}

/// Replays people's merges and splits, so that a later one overrules an earlier.
void RegroupingPlan::correct(std::vector<std::uint64_t>& groups) const {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < groups.size(); ++i) members[groups[i]].push_back(i);
  const auto join = [&](const std::vector<std::size_t>& indices, std::uint64_t group) {
    for (const std::size_t index : indices) members[groups[index] = group].push_back(index);
  };
  for (const auto& [example, other] : stored_.corrections) {
    const std::size_t index = index_of_.at(example.signature);
    const std::uint64_t group = groups[index];
    std::vector<std::size_t> fellows = std::exchange(members[group], {});
    if (other) {
      join(fellows, groups[index_of_.at(other->signature)]);
      continue;
    }
    std::erase(fellows, index);
    join({index}, example.signature);
    if (!fellows.empty()) {
      join(fellows, group == example.signature ? stored_.signatures[fellows.front()].id : group);
    }
  }
}

void RegroupingPlan::assign_clusters(const std::vector<std::uint64_t>& groups) {
  std::vector<RowId> owners(groups.size());  // by the index of a group's representative; 0 if none
  for (const StoredGrouping::Founded& cluster : stored_.clusters) {
    const std::uint64_t group = groups[index_of_.at(cluster.founder.signature)];
    RowId& owner = owners[index_of_.at(group)];
    const std::optional<RowId> merged_into = owner == 0 ? std::nullopt : std::optional(owner);
    if (owner == 0) owner = cluster.cluster;
    if (merged_into == cluster.merged_into && (merged_into || group == cluster.representative)) {
      continue;
    }
    changes_.updates.push_back({cluster.cluster, group, merged_into});
    merged_count_ += merged_into && !cluster.merged_into ? 1 : 0;
    created_count_ += !merged_into && cluster.merged_into ? 1 : 0;
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const bool represents = groups[i] == stored_.signatures[i].id;
    const RowId owner = owners[represents ? i : index_of_.at(groups[i])];
    cluster_count_ += represents ? 1 : 0;
    created_count_ += represents && owner == 0 ? 1 : 0;
    if (owner != 0 && owner == stored_.signature_clusters[i]) continue;
    changes_.moves.push_back(
        {&stored_.signatures[i], groups[i], owner == 0 ? std::nullopt : std::optional(owner)});
  }
}

}  // namespace faultline
