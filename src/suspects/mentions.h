// The names by which failures point at code that is not on their stacks.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "suspects/traced_failure.h"

namespace faultline {

/// Counts, for any name of a file, class or function, the failures that mention it. In the name of
/// a test or suite, letter case, underscores and a plural's "s" are ignored, so that
/// `TestPriceLists` mentions `price_list`.
class Mentions {
 public:
  enum class Place : std::uint8_t {
    /// The test's own name, without its suite or file.
    test,
    /// The test's suite, class or file.
    suite,
    /// Code in the error message, or in the check that failed.
    error,
    /// A call or a member in the source that the traceback quotes.
    source,
  };

  explicit Mentions(std::span<const TracedFailure> failures);

  std::size_t count(Place place, std::string_view name) const;
  /// The count for whichever word of `name` the most tests have in their own names.
  std::size_t count_by_word(std::string_view name) const;

 private:
  std::map<std::pair<Place, std::string>, std::size_t> counts_;
};

}  // namespace faultline
