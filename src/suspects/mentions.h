// The names by which failures point at code that is not on their stacks.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "suspects/traced_failure.h"

namespace faultline {

/// Counts, for any name of a file, class or function, the failures that mention it. Letter case,
/// underscores and a plural's "s" are ignored, so that `TestPriceLists` mentions `price_list`.
class Mentions {
 public:
  enum class Place : std::uint8_t {
    /// The test's own name, without its suite or file.
    test,
    /// The test's suite, class or file.
    suite,
    /// Code in the error message, or in the check that failed.
    error,
  };

  explicit Mentions(std::span<const TracedFailure> failures);

  std::size_t count(Place place, std::string_view name) const;

 private:
  std::map<std::pair<Place, std::string>, std::size_t> counts_;
};

}  // namespace faultline
