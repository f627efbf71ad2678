#include "service/history/message_search.h"

#include <cmath>
#include <map>

#include "base/text.h"

namespace faultline {
namespace {

class WordSet {
 public:
  explicit WordSet(std::string_view text) : text_(to_lower(trim(text))), words_(words_of(text_)) {
    std::ranges::sort(words_);
    words_.erase(std::ranges::unique(words_).begin(), words_.end());
    plain_words_ = static_cast<double>(std::ranges::count_if(words_, is_plain));
  }
  WordSet(const WordSet&) = delete;
  WordSet& operator=(const WordSet&) = delete;
  ~WordSet() = default;

  /// Returns a score that is higher for a closer match, and 0 if `title` does not match at all.
  double similarity_to(const WordSet& title) const {
    constexpr double least_shared_words = 2;
    constexpr double least_share = 0.6;
    constexpr double tie_break = 0.01;
    double plain = 0;
    double others = 0;
    for (const std::string_view word : title.words_) {
      if (!std::ranges::binary_search(words_, word)) continue;
      if (is_plain(word)) {
        ++plain;
      } else {
        ++others;
      }
    }
    const bool is_substring = contains(title.text_, text_);
    const bool shares_most = plain >= least_shared_words &&
                             plain >= least_share * std::min(plain_words_, title.plain_words_);
    if (!is_substring && !shares_most) return 0;
    return (is_substring ? 1 : 0) + plain / std::sqrt(1 + plain_words_ * title.plain_words_) +
           others * tie_break;
  }

 private:
  static bool is_plain(std::string_view word) { return std::ranges::none_of(word, is_digit); }

  std::string text_;
  std::vector<std::string_view> words_;  // sorted
  double plain_words_;
};

}  // namespace

std::vector<StoredCluster> find_similar_clusters(Connection& database, const std::string& project,
                                                 std::string_view message, std::size_t limit) {
  const WordSet wanted(message);
  std::multimap<std::pair<double, std::size_t>, StoredCluster, std::greater<>> best;
  for_each_cluster(database, project, [&](const StoredCluster& stored) {
    if (const double similarity = wanted.similarity_to(WordSet(stored.cluster.title));
        similarity > 0) {
      best.emplace(std::pair(similarity, stored.cluster.failures), stored);
      if (best.size() > limit) best.erase(std::prev(best.end()));
    }
    return true;
  });
  std::vector<StoredCluster> found;
  found.reserve(best.size());
  for (auto& [rank, cluster] : best) found.push_back(std::move(cluster));
  return found;
}

}  // namespace faultline
