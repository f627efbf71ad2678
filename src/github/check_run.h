#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::github {

/// A result that an app shows among a commit's checks.
struct CheckRun {
  /// GitHub counts `neutral` as a pass for a required check, so whatever is no success is a
  /// failure.
  enum class State : std::uint8_t { in_progress, success, failure };

  /// A line of a file in the repository.
  struct Place {
    std::string path;
    std::int64_t line = 1;
  };
  struct Annotation {
    Place place;
    std::string title;
    std::string message;
  };

  /// The name that a branch's rules require the check by.
  static constexpr std::string_view name = "faultline";

  std::string commit;
  State state = State::in_progress;
  std::string title;
  /// Markdown.
  std::string summary;
  std::vector<Annotation> annotations;

  /// Returns the body of a request that creates or updates it, cut to GitHub's limits.
  std::string to_json() const;
};

/// Returns the place in `repository` that a log gives as "file:line", if the file can be in it.
std::optional<CheckRun::Place> place_in_repository(std::string_view location,
                                                   std::string_view repository);

}  // namespace faultline::github
