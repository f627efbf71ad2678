// A try is one execution of a job. This says which try an upload belongs to, and which came first.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/run_fields.h"

namespace faultline {

/// The number that a CI system's URL gives a build or a job.
struct BuildNumber {
  /// The URL before the number. Only numbers with the same prefix can be compared.
  std::string prefix;
  std::uint64_t number = 0;
  /// Whether the URL is of GitHub Actions, GitLab or Jenkins, whose numbers grow with time.
  bool grows_with_time = false;

  /// Whether it numbers a run of a GitHub Actions workflow, which one push or other event starts.
  bool is_workflow_run() const { return prefix.ends_with("/actions/runs/"); }

  static std::optional<BuildNumber> in_url(std::string_view url);
};

/// The fields of an upload that tell the tries of one job at one commit apart. They never include
/// when it arrived, so that every order of arrival gives the same answer.
struct TryId {
  /// The URL that the attempts of one build share. Empty if none was given.
  std::string build;
  std::optional<BuildNumber> number;
  std::int64_t attempt = 1;
  std::optional<Time> started_at;
  /// The configuration of a Jenkins matrix, such as "PY=3.9", and the run's `separate:` labels.
  /// Tries that differ in it are never ordered.
  std::string axis;

  /// The try that an upload belongs to. Runs that name no job may be of different jobs, so only
  /// their attempt is used.
  static TryId of(const RunFields& fields);

  /// Whether two uploads are parts of one try. Within one build, their times may differ.
  bool is_same_try(const TryId& other) const;

  bool has_lower_number_than(const TryId& other) const;

  /// Which try came first, going by the attempts of one build, then start times, then numbers in
  /// URLs. Empty if none of those decides.
  std::optional<std::strong_ordering> compare_in_time(const TryId& other) const;
};

}  // namespace faultline
