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

  void add_failure(const Traits& traits, std::uint64_t times = 1);
  void add_pass(const Traits& traits, std::uint64_t times = 1);
  bool has_passes() const { return passes_ > 0; }

  /// The traits that at least nine failures in ten have and at most half the passes do, the rarest
  /// among passes first. Empty if there is no pass to compare with, or only one failure.
  std::vector<SharedTrait> shared() const;

 private:
  std::map<Traits::value_type, SharedTrait> counts_;
  std::uint64_t failures_ = 0;
  std::uint64_t passes_ = 0;
};

/// A test's own name, divided into what its variants share and what tells them apart.
struct NameParts {
  /// "test_add" for both `test_add[cuda]` and `test_add_cuda`.
  std::string stem;
  /// The words in the name's brackets, or else those after its stem and in its GoogleTest
  /// instantiation.
  TraitCounter::Traits parameters;
};

NameParts split_test_name(std::string_view test);

}  // namespace faultline
