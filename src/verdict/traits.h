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
  /// platform, job, label or parameter.
  std::string kind;
  std::string value;
  std::uint64_t failures_with = 0;
  std::uint64_t failures = 0;
  std::uint64_t passes_with = 0;
  std::uint64_t passes = 0;
};

class TraitCounter {
 public:
  using Traits = std::set<std::pair<std::string, std::string>>;  // kind and value

  void add_failure(const Traits& traits);
  void add_pass(const Traits& traits);

  /// Those of nine failures in ten and at most half the passes, the most telling first. With no
  /// pass to compare with, or a single failure, there are none.
  std::vector<SharedTrait> shared() const;

 private:
  std::map<Traits::value_type, SharedTrait> counts_;
  std::uint64_t failures_ = 0;
  std::uint64_t passes_ = 0;
};

/// The words in a test's brackets, or else in its own name and its instantiation.
TraitCounter::Traits parameters_of(std::string_view test);

}  // namespace faultline
