// From a path as a log prints it to a file of the repository. A log's path may be absolute, start
// in whatever folder a program ran in, have backslashes, or be only a file's name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// The path in a Message::location such as "C:\shop\cart.py:12".
std::string_view path_in_location(std::string_view location);

/// A log's path with forward slashes, and without "file://", a drive, "." and "..". It starts with
/// a slash if it is absolute.
std::string normalised_path(std::string_view path);

/// Whether a normalised path is in a folder that a system or a package manager fills.
bool is_third_party_path(std::string_view path);

/// The rest of a normalised path that is in the folder where GitHub Actions, Azure Pipelines or
/// Travis CI checks a repository out. Empty for any other path.
std::optional<std::string_view> path_in_workspace(std::string_view path);

/// The files of a repository, or some of them. Results view this object. Does no I/O.
class RepositoryFiles {
 public:
  using Matches = std::vector<std::string_view>;

  RepositoryFiles() = default;
  /// `paths` start at the repository's root, as `git ls-files` prints them.
  explicit RepositoryFiles(std::vector<std::string> paths);

  bool empty() const { return paths_.empty(); }
  std::size_t size() const { return paths_.size(); }

  /// The files that a log may mean by `path`: none if it belongs to a library or to no listed file,
  /// and several if the log does not show which. A relative path may start in any folder, so
  /// "tests/test_cart.py" is each file whose path ends that way.
  Matches find(std::string_view path) const;

  /// The files that may define a test, by its name alone: "tests/test_cart.py::test_total",
  /// "tests.test_cart.test_total" or "com.shop.CartTest#total".
  Matches find_test(std::string_view name) const;

 private:
  bool has(std::string_view path) const;
  /// `path` is normalised, and not a library's.
  Matches find_absolute(std::string_view path) const;
  /// The files whose last components are `tail`.
  Matches ending_with(std::string_view tail) const;
  /// The longest file that `path` ends with, if they share a folder's name as well as the file's.
  Matches at_end_of(std::string_view path) const;
  /// The source of a Python module that is installed as `module`.
  Matches installed_as(std::string_view module) const;

  /// Ordered by their reversed text, so that those with one ending are adjacent.
  std::vector<std::string> paths_;
};

}  // namespace faultline
