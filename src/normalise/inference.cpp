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

class Lenders {
 public:
  /// Counts a failure whose whole signature is known.
  void add(const Failure& failure, const Signature& signature) {
    const auto [entry, is_new] = by_id_.try_emplace(signature.id, Lender{signature});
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

  struct Loan {
    std::uint64_t id = 0;
    bool begins_any = false;
  };

  Loan for_cut(const Failure& failure, const Signature& cut) const {
    constexpr int max_considered = 64;
    if (const std::uint64_t sibling = of_family(failure);
        sibling != 0 && begins(cut, by_id_.at(sibling).signature)) {
      return {sibling, true};
    }
    // So short a text might also begin a bare assertion, which is filed under "assert".
    if (std::string_view("AssertionError assert").starts_with(cut.text)) return {0, true};

    const Lender* largest = nullptr;
    std::size_t total = 0;
    int considered = 0;
    for (auto next = by_text_.lower_bound(cut.text);
         next != by_text_.end() && next->first.starts_with(cut.text); ++next) {
      if (++considered > max_considered) return {0, true};
      if (!begins(cut, next->second->signature)) continue;
      total += next->second->failures;
      if (largest == nullptr || next->second->failures > largest->failures) largest = next->second;
    }
    if (largest == nullptr) return {};
    return {is_nearly_all(largest->failures, total) ? largest->signature.id : 0, true};
  }

  /// The signature of all the other cases of this test, or 0.
  std::uint64_t of_family(const Failure& failure) const {
    const auto found = by_family_.find(family_of(failure.test));
    return found == by_family_.end() ? 0 : found->second;
  }

  /// The signature that explains nearly all of a long list, or 0.
  std::uint64_t dominant() const {
    constexpr std::size_t long_list = 20;
    for (const auto& [id, lender] : by_id_) {
      if (total_ >= long_list && is_nearly_all(lender.failures, total_)) return id;
    }
    return 0;
  }

  std::vector<Signature> signatures() const {
    std::vector<Signature> all;
    all.reserve(by_text_.size());
    for (const auto& [text, lender] : by_text_) all.push_back(lender->signature);
    return all;
  }

 private:
  struct Lender {
    Signature signature;
    std::size_t failures = 0;
  };

  static bool is_nearly_all(std::size_t part, std::size_t whole) {
    return part * 100 >= whole * 95;
  }

  std::unordered_map<std::uint64_t, Lender> by_id_;
  std::multimap<std::string, const Lender*> by_text_;
  std::unordered_map<std::string_view, std::uint64_t> by_family_;  // 0 where the cases differ
  std::size_t total_ = 0;
};

}  // namespace

std::vector<Signature> sign_failures(std::span<Failure> failures, const CustomRules& rules) {
  Lenders lenders;
  for (Failure& failure : failures) {
    failure.signature = 0;
    failure.inferred = false;
    if (failure.message.text.empty() || failure.message.cut) continue;
    const Signature signature = sign(failure.message, rules);
    failure.signature = signature.id;
    lenders.add(failure, signature);
  }

  std::map<std::uint64_t, Signature> own;
  std::vector<const Failure*> borrowers;
  for (Failure& failure : failures) {
    if (!failure.message.cut) continue;
    Signature cut = sign(failure.message, rules);
    if (!cut.cut) {
      // A user's group has matched the part that is there, which is as good as the whole.
      failure.signature = cut.id;
      lenders.add(failure, cut);
      continue;
    }
    const Lenders::Loan loan = lenders.for_cut(failure, cut);
    failure.signature = loan.id;
    if (loan.id != 0) {
      borrowers.push_back(&failure);
    } else if (!cut.needs_site || (!loan.begins_any && std::ranges::count(cut.text, ' ') >= 2)) {
      failure.signature = cut.id;
      own.emplace(cut.id, std::move(cut));
    }
    failure.inferred = failure.signature != 0;
  }
  // Only now, so that the order of the failures makes no difference.
  for (const Failure* failure : borrowers) lenders.count(*failure, failure->signature);

  const std::uint64_t dominant = lenders.dominant();
  for (Failure& failure : failures) {
    if (!failure.message.text.empty() || failure.kind != Kind::test) continue;
    const std::uint64_t sibling = lenders.of_family(failure);
    failure.signature = sibling != 0 ? sibling : dominant;
    failure.inferred = failure.signature != 0;
  }

  std::vector<Signature> signatures = lenders.signatures();
  for (auto& [id, signature] : own) signatures.push_back(std::move(signature));
  return signatures;
}

}  // namespace faultline
