#include "normalise/inference.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.h"

namespace faultline {
namespace {

/// `test[a]` and `test[b]`, or `Suite.Name/0` and `Suite.Name/1`, are cases of one test.
std::string_view family_of(std::string_view test) {
  if (contains(test, "[")) return before(test, "[");
  const std::size_t slash = test.rfind('/');
  const bool is_case =
      slash != npos && contains(test.substr(0, slash), ".") && !contains(test, "::");
  return is_case ? test.substr(0, slash) : test;
}

/// The signatures of a log's whole messages, from which those of cut and missing ones are inferred.
class WholeSignatures {
 public:
  /// Counts a failure whose whole signature is known.
  void add(const Failure& failure, const Signature& signature) {
    const auto [entry, is_new] = by_id_.try_emplace(signature.id, Entry{signature});
    if (is_new) by_text_.emplace(signature.text, &entry->second);
    count(failure, signature.id);
  }

  void count(const Failure& failure, std::uint64_t id) {
    if (failure.test.empty()) return;
    ++by_id_.at(id).failures;
    ++total_;
    const auto [family, is_new] = by_family_.try_emplace(family_of(failure.test), id);
    if (family->second != id) family->second = 0;
  }

  /// The whole signature that a cut message takes.
  struct Match {
    /// 0 if no whole message starts with the cut one, or if it is unclear which.
    std::uint64_t id = 0;
    /// Whether any whole message may start with the cut one.
    bool begins_any = false;
  };

  Match match_cut(const Failure& failure, const Signature& cut) const {
    constexpr int max_considered = 64;
    if (const std::uint64_t sibling = of_family(failure);
        sibling != 0 && may_be_start_of(cut, by_id_.at(sibling).signature)) {
      return {.id = sibling, .begins_any = true};
    }
    // So short a text might also begin a bare assertion, which is filed under "assert".
    if (std::string_view("AssertionError assert").starts_with(cut.text)) {
      return {.begins_any = true};
    }

    const Entry* largest = nullptr;
    std::size_t total = 0;
    int considered = 0;
    for (auto next = by_text_.lower_bound(cut.text);
         next != by_text_.end() && next->first.starts_with(cut.text); ++next) {
      if (++considered > max_considered) return {.begins_any = true};
      if (!may_be_start_of(cut, next->second->signature)) continue;
      total += next->second->failures;
      if (largest == nullptr || next->second->failures > largest->failures) largest = next->second;
    }
    if (largest == nullptr) return {};
    return {.id = is_nearly_all(largest->failures, total) ? largest->signature.id : 0,
            .begins_any = true};
  }

  /// The signature that all the other cases of this test share, or 0.
  std::uint64_t of_family(const Failure& failure) const {
    const auto found = by_family_.find(family_of(failure.test));
    return found == by_family_.end() ? 0 : found->second;
  }

  /// The signature that explains nearly all of a long list, or 0.
  std::uint64_t dominant() const {
    constexpr std::size_t long_list = 20;
    for (const auto& [id, entry] : by_id_) {
      if (total_ >= long_list && is_nearly_all(entry.failures, total_)) return id;
    }
    return 0;
  }

  std::vector<Signature> signatures() const {
    std::vector<Signature> all;
    all.reserve(by_text_.size());
    for (const auto& [text, entry] : by_text_) all.push_back(entry->signature);
    return all;
  }

 private:
  struct Entry {
    Signature signature;
    std::size_t failures = 0;
  };

  static bool is_nearly_all(std::size_t part, std::size_t whole) {
    constexpr std::size_t percent = 95;
    return part * 100 >= whole * percent;
  }

  std::unordered_map<std::uint64_t, Entry> by_id_;
  std::multimap<std::string, const Entry*> by_text_;
  std::unordered_map<std::string_view, std::uint64_t> by_family_;  // 0 where the cases differ
  std::size_t total_ = 0;
};

}  // namespace

std::vector<Signature> assign_signatures(std::span<Failure> failures, const CustomRules& rules) {
  WholeSignatures whole;
  for (Failure& failure : failures) {
    failure.signature = 0;
    failure.inferred = false;
    if (failure.message.text.empty() || failure.message.cut) continue;
    const Signature signature = make_signature(failure.message, rules);
    failure.signature = signature.id;
    whole.add(failure, signature);
  }

  std::map<std::uint64_t, Signature> own;
  std::vector<const Failure*> matched;
  for (Failure& failure : failures) {
    if (!failure.message.cut) continue;
    Signature cut = make_signature(failure.message, rules);
    if (!cut.cut) {
      // A user's group has matched the part that is there, which is as good as the whole.
      failure.signature = cut.id;
      whole.add(failure, cut);
      continue;
    }
    const WholeSignatures::Match match = whole.match_cut(failure, cut);
    failure.signature = match.id;
    if (match.id != 0) {
      matched.push_back(&failure);
    } else if (!cut.needs_site || (!match.begins_any && std::ranges::count(cut.text, ' ') >= 2)) {
      failure.signature = cut.id;
      own.emplace(cut.id, std::move(cut));
    }
    failure.inferred = failure.signature != 0;
  }
  // These are counted only now, so that the order of the failures makes no difference.
  for (const Failure* failure : matched) whole.count(*failure, failure->signature);

  const std::uint64_t dominant = whole.dominant();
  for (Failure& failure : failures) {
    if (!failure.message.text.empty() || failure.kind != Kind::test) continue;
    const std::uint64_t sibling = whole.of_family(failure);
    failure.signature = sibling != 0 ? sibling : dominant;
    failure.inferred = failure.signature != 0;
  }

  std::vector<Signature> signatures = whole.signatures();
  for (auto& [id, signature] : own) signatures.push_back(std::move(signature));
  return signatures;
}

}  // namespace faultline
