#include "service/recluster/regrouping_plan.h"

#include "cluster/clustering.h"

namespace faultline {

RegroupingPlan::RegroupingPlan(Store& store, RowId project, const CustomRules& rules,
                               Executor& executor) {
  load(*store.read(), project, rules, executor);
  std::vector<std::uint64_t> representatives =
      Clustering(executor.sketcher()).place(stored_.signatures);
  if (!stored_.corrections.empty()) apply_corrections(representatives);
  assign_clusters(representatives);
}

void RegroupingPlan::load(Connection& database, RowId project, const CustomRules& rules,
                          Executor& executor) {
  const std::uint64_t signing = signature_digest(rules);
  stored_ = load_grouping(database, project, signing);
  index_of_.reserve(stored_.signatures.size());
  for (const Signature& signature : stored_.signatures) {
    index_of_.emplace(signature.id, index_of_.size());
  }

  std::unordered_map<RowId, std::uint64_t> signed_again;
  for_each_stale_batch(database, project, signing, [&](const StaleMessages& batch) {
    auto id = batch.ids.begin();
    for (Signature& signature : executor.make_signatures(batch.messages)) {
      changes_.relinks.push_back({*id, signature.id});
      signed_again.emplace(*id, signature.id);
      ++id;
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
  for (StoredGrouping::ClusterRow& cluster : stored_.clusters) update(cluster.founder);
  for (auto& [example, other] : stored_.corrections) {
    update(example);
    if (other) update(*other);
  }
}

/// Replays people's merges and splits, so that a later one overrules an earlier.
void RegroupingPlan::apply_corrections(std::vector<std::uint64_t>& representatives) const {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < representatives.size(); ++i) members[representatives[i]].push_back(i);
  const auto assign = [&](const std::vector<std::size_t>& indices, std::uint64_t representative) {
    for (const std::size_t index : indices) {
      representatives[index] = representative;
      members[representative].push_back(index);
    }
  };
  for (const auto& [example, other] : stored_.corrections) {
    const std::size_t index = index_of_.at(example.signature);
    const std::uint64_t representative = representatives[index];
    std::vector<std::size_t> cluster_members = std::exchange(members[representative], {});
    if (other) {  // a merge
      assign(cluster_members, representatives[index_of_.at(other->signature)]);
      continue;
    }
    // A split: the example stands alone, and the rest need a new representative if it was theirs.
    std::erase(cluster_members, index);
    assign({index}, example.signature);
    if (!cluster_members.empty()) {
      assign(cluster_members, representative == example.signature
                                  ? stored_.signatures[cluster_members.front()].id
                                  : representative);
    }
  }
}

void RegroupingPlan::assign_clusters(const std::vector<std::uint64_t>& representatives) {
  // The stored cluster that each representative takes over, by its index; 0 if there is none.
  std::vector<RowId> owners(representatives.size());
  for (const StoredGrouping::ClusterRow& cluster : stored_.clusters) {
    const std::uint64_t representative = representatives[index_of_.at(cluster.founder.signature)];
    RowId& owner = owners[index_of_.at(representative)];
    const std::optional<RowId> merged_into = owner == 0 ? std::nullopt : std::optional(owner);
    if (owner == 0) owner = cluster.cluster;
    if (merged_into == cluster.merged_into &&
        (merged_into || representative == cluster.representative)) {
      continue;
    }
    changes_.updates.push_back({cluster.cluster, representative, merged_into});
    merged_count_ += merged_into && !cluster.merged_into ? 1 : 0;
    created_count_ += !merged_into && cluster.merged_into ? 1 : 0;
  }
  for (std::size_t i = 0; i < representatives.size(); ++i) {
    const bool represents = representatives[i] == stored_.signatures[i].id;
    const RowId owner = owners[represents ? i : index_of_.at(representatives[i])];
    cluster_count_ += represents ? 1 : 0;
    created_count_ += represents && owner == 0 ? 1 : 0;
    if (owner != 0 && owner == stored_.signature_clusters[i]) continue;
    changes_.moves.push_back({&stored_.signatures[i], representatives[i],
                              owner == 0 ? std::nullopt : std::optional(owner)});
  }
}

}  // namespace faultline
