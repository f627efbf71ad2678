#include "service/history/message_search.h"

#include <cmath>
#include <map>

#include "base/text.h"

namespace faultline {
namespace {

class Wording {
 public:
  explicit Wording(std::string_view text) : text_(to_lower(trim(text))), words_(words_of(text_)) {
    std::ranges::sort(words_);
    words_.erase(std::ranges::unique(words_).begin(), words_.end());
    plain_words_ = static_cast<double>(std::ranges::count_if(words_, is_plain));
  }
  Wording(const Wording&) = delete;
  Wording& operator=(const Wording&) = delete;
  ~Wording() = default;

  /// 0 if `title` is no match for this.
  double likeness_of(const Wording& title) const {
    constexpr double least_share = 0.6;
    constexpr double tie_break = 0.01;
    double plain = 0;
    double others = 0;
    for (const std::string_view word : title.words_) {
      if (std::ranges::binary_search(words_, word)) ++(is_plain(word) ? plain : others);
    }
    const bool is_held = contains(title.text_, text_);
    const bool shares_most =
        plain >= 2 && plain >= least_share * std::min(plain_words_, title.plain_words_);
    if (!is_held && !shares_most) return 0;
    return (is_held ? 1 : 0) + plain / std::sqrt(1 + plain_words_ * title.plain_words_) +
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
  const Wording wanted(message);
  std::multimap<std::pair<double, std::size_t>, StoredCluster, std::greater<>> best;
  for_each_cluster(database, project, [&](const StoredCluster& stored) {
    if (const double likeness = wanted.likeness_of(Wording(stored.cluster.title)); likeness > 0) {
      best.emplace(std::pair(likeness, stored.cluster.failures), stored);
      if (best.size() > limit) best.erase(std::prev(best.end()));
    }
    return true;
  });
  std::vector<StoredCluster> found;
  found.reserve(best.size());
  for (auto& [merit, cluster] : best) found.push_back(std::move(cluster));
  return found;
}

}  // namespace faultline
