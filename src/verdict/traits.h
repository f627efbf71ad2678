#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Something that a cluster's failures have and passes mostly lack.
struct SharedTrait {
  /// "platform", "job", "label" or "parameter".
  std::string kind;
  std::string value;
  /// How many of all the failures have the trait, and how many of all the passes.
  std::uint64_t failures_with = 0;
  std::uint64_t failures = 0;
  std::uint64_t passes_with = 0;
  std::uint64_t passes = 0;
};

/// Counts traits over failures and passes, to find what sets the failures apart.
class TraitCounter {
 public:
  using Traits = std::set<std::pair<std::string, std::string>>;  // kind and value

  void add_failure(const Traits& traits);
  void add_pass(const Traits& traits);

  /// The traits that at least nine failures in ten have and at most half the passes do, the rarest
  /// among passes first. Empty if there is no pass to compare with, or only one failure.
  std::vector<SharedTrait> shared() const;

 private:
  std::map<Traits::value_type, SharedTrait> counts_;
  std::uint64_t failures_ = 0;
  std::uint64_t passes_ = 0;
};

/// A test's parameters as traits: the words in its brackets, or else those in its own name and its
/// GoogleTest instantiation.
TraitCounter::Traits parameters_of(std::string_view test);

}  // namespace faultline
