// The ways in which a person can look into a range of commits: a link, and a `git bisect` line.
#pragma once

#include <string>
#include <string_view>

#include "faultline/report.h"
#include "model/commit_diff.h"

namespace faultline {

/// The page that compares the range's ends, on the GitHub or GitLab that a job's link leads to.
/// Empty for any other link.
std::string compare_link(std::string_view job_url, const CommitRange& range);

/// What no log shows. Both come from the person who asks, and may be empty.
struct BisectSetup {
  /// A shell command that builds a commit.
  std::string build;
  /// The path of the test program, for a runner whose output does not name it.
  std::string binary;
};

/// Exactly one of the two is set.
struct Bisection {
  /// One line for a POSIX shell at the root of a checkout.
  std::string command;
  /// A sentence that says why there is no command.
  std::string obstacle;
};

/// Returns the line that finds the commit at which `failure` began. Text from the log enters it
/// only as quoted arguments of the test runner.
Bisection bisect_line(const CommitRange& range, const Failure& failure, const BisectSetup& setup);

}  // namespace faultline
