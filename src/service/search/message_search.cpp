#include "service/search/message_search.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "normalise/signature.h"
#include "parsers/rules/rule_book.h"
#include "service/search/pasted_errors.h"
#include "store/clusters/decisions.h"
#include "store/clusters/wordings.h"

namespace faultline {
namespace {

/// The index orders its candidates roughly. They are loaded and ranked exactly this many at a time.
constexpr std::size_t candidates_per_batch = 200;
/// The index knows nothing of sizes, so this many of the largest clusters join the first batch.
constexpr std::size_t largest_clusters_tried = 100;

// What a match adds to the likeness of its words, which is at most about 2.
constexpr double same_masked_text_score = 1;
constexpr double same_signature_score = 3;
constexpr double same_title_score = 4;

struct WantedError {
  std::string title;
  WordSet words;
  Signature signature;
};

std::vector<WantedError> wanted_errors(std::string_view text, const Rules& rules) {
  std::vector<WantedError> wanted;
  for (const Message& error : find_pasted_errors(text, rules)) {
    // A title is cut short, but all of a long line may hold the words to find.
    const std::string title = error.title();
    const WordSet words(error.headline().size() > title.size() ? error.headline() : title);
    wanted.push_back({title, words, make_signature(error, rules.book().custom())});
  }
  return wanted;
}

/// Scores clusters, and lists them a batch at a time.
class ClusterRanking {
 public:
  ClusterRanking(std::span<const WantedError> wanted, std::string project)
      : wanted_(wanted), project_(std::move(project)) {}

  /// Offers a cluster with one of its titles, and the masked text of that title's signature.
  void offer(const StoredCluster& cluster, std::string_view title,
             std::string_view masked_text = {}) {
    const WordSet words(title);
    for (const WantedError& error : wanted_) {
      const bool is_same = !masked_text.empty() && masked_text == error.signature.text;
      offer(cluster, error.words.similarity_to(words) + (is_same ? same_masked_text_score : 0));
    }
  }

  void offer(const StoredCluster& cluster, double score) {
    if (score == 0 || cluster.cluster.failures == 0 || listed_.contains(cluster.row)) return;
    if (!project_.empty() && cluster.project != project_) return;
    Scored& scored = batch_.try_emplace(cluster.row, Scored{cluster}).first->second;
    scored.score = std::max(scored.score, score);
  }

  /// Appends the clusters that were offered since the last call to `list`, best first.
  void end_batch(std::vector<StoredCluster>& list) {
    std::vector<const Scored*> order;
    order.reserve(batch_.size());
    for (const auto& [row, scored] : batch_) order.push_back(&scored);
    std::ranges::sort(order, std::greater{}, [](const Scored* each) {
      return std::tuple(each->score, each->stored.cluster.failures, each->stored.row);
    });
    for (const Scored* each : order) {
      listed_.insert(each->stored.row);
      list.push_back(each->stored);
    }
    batch_.clear();
  }

 private:
  struct Scored {
    StoredCluster stored;
    double score = 0;
  };

  std::span<const WantedError> wanted_;
  std::string project_;
  std::map<RowId, Scored> batch_;
  std::set<RowId> listed_;
};

void offer_exact_matches(Connection& database, const std::string& project, const WantedError& error,
                         ClusterRanking& ranking) {
  std::map<std::uint64_t, double> scores;
  for (const std::uint64_t id :
       clusters_with_title(database, project, error.title, candidates_per_batch)) {
    scores[id] = same_title_score;
  }
  for (const std::uint64_t id : clusters_with_signature(database, project, error.signature.id)) {
    scores[id] += same_signature_score;
  }
  for (const auto& [id, score] : scores) ranking.offer(load_cluster(database, id), score);
}

}  // namespace

std::vector<StoredCluster> find_similar_clusters(Connection& database, WordingIndex& index,
                                                 const Rules& rules, const MessageSearch& search) {
  const std::vector<WantedError> wanted = wanted_errors(search.text, rules);
  ClusterRanking ranking(wanted, search.project);
  std::vector<WordingIndex::Candidate> candidates;
  for (const WantedError& error : wanted) {
    offer_exact_matches(database, search.project, error, ranking);
    const auto found =
        index.find(error.words, error.signature.text, search.project, search.deadline);
    candidates.insert(candidates.end(), found.begin(), found.end());
  }
  for (const auto& [id, notes] : load_cluster_notes(database)) {
    if (!notes.title.empty()) ranking.offer(load_cluster(database, id), notes.title);
  }
  const RunFilter whole_project{.project = search.project};
  for (const StoredCluster& large :
       list_clusters(database, whole_project, {.limit = largest_clusters_tried}).items) {
    ranking.offer(large, large.cluster.title);
  }

  std::vector<StoredCluster> found;
  std::ranges::make_heap(candidates, std::less{});
  for (bool has_more = true; has_more && found.size() < search.limit;
       has_more = !candidates.empty()) {
    for (std::size_t i = 0; i < candidates_per_batch && !candidates.empty(); ++i) {
      std::ranges::pop_heap(candidates, std::less{});
      const std::optional<Wording> wording = load_wording(database, candidates.back().signature);
      candidates.pop_back();
      if (!wording) continue;
      const std::string& cluster_title = wording->cluster.cluster.title;
      ranking.offer(wording->cluster, wording->title, wording->masked_text);
      if (cluster_title != wording->title) ranking.offer(wording->cluster, cluster_title);
    }
    ranking.end_batch(found);
  }
  found.resize(std::min(found.size(), search.limit));
  return found;
}

}  // namespace faultline
