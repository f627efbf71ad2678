#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/db/page.h"
#include "store/runs/runs.h"

namespace faultline::http {

using Parameters = std::vector<std::pair<std::string, std::string>>;

/// The default `limit` of the lists that people add to by hand, and of those that released callers
/// expect to be whole.
inline constexpr std::size_t whole_list = std::numeric_limits<std::size_t>::max();

/// A request's path and parameters, decoded. Every method throws Error for a bad value.
class Query {
 public:
  explicit Query(std::string_view target);

  const std::string& path() const { return path_; }
  const Parameters& parameters() const { return parameters_; }

  /// Sets the `project` parameter. Throws Error if the request names another project.
  void confine_to(const std::string& project);

  /// Refuses parameters other than these, separated by spaces, so that a typo is not ignored.
  void allow_only(std::string_view names) const;

  /// The parameter's first value; empty if it is absent.
  std::string text(std::string_view name) const;
  /// Like `text`, but throws Error if the parameter is absent or empty.
  std::string required(std::string_view name) const;
  /// The parameter as a whole number above 0; absent if the parameter is.
  std::optional<std::int64_t> positive(std::string_view name) const;
  /// Every value of a parameter that may be repeated, each a whole number above 0.
  std::vector<std::int64_t> positives(std::string_view name) const;
  /// An http or https address, which is safe to follow; empty if the parameter is absent.
  std::string link(std::string_view name) const;
  std::optional<Time> time(std::string_view name) const;
  bool flag(std::string_view name) const;
  /// The page that the parameters `limit` and `cursor` ask for. For an answer's second list,
  /// their names start with `prefix`.
  PageRequest page(std::size_t default_limit = PageRequest{}.limit,
                   const std::string& prefix = "") const;
  RunFilter run_filter() const;

 private:
  std::string path_;
  Parameters parameters_;
};

std::string format_cursor(Cursor cursor);

/// Writes `path?name=value&...` with the values escaped. Empty values are left out.
std::string make_target(std::string_view path, const Parameters& parameters);

}  // namespace faultline::http
