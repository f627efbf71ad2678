// PyTorch's way to quarantine: an issue titled "DISABLED test_x (__main__.TestY)".
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/quarantine.h"

namespace faultline {

/// PyTorch's name for a test, such as `test_x (__main__.TestY)`. Empty if the test is not a method
/// of a class.
std::optional<std::string> pytorch_name(std::string_view test);

/// Reads an issue (its title on the first line), a JSON list of issues with `title` and `body`, or
/// PyTorch's published or harness file. Only the test, platforms, link and reason are set. Throws
/// Error if it disables no test.
std::vector<Quarantine> parse_disabled_tests(std::string_view text);

struct DisabledTest {
  std::string link;
  /// The platforms on which the test is disabled. Empty means all.
  std::vector<std::string> platforms;
};
/// The quarantined tests, by PyTorch's names for them. A quarantine is left out if PyTorch knows
/// none of its platforms.
std::map<std::string, DisabledTest> disabled_tests(std::span<const Quarantine> quarantines);

struct IssueDraft {
  std::string title;
  std::string body;
};
/// Drafts the issues that disable some tests with one cause: an issue each, or one for all if they
/// are many.
std::vector<IssueDraft> draft_issues(std::span<const Quarantine> tests, std::string_view cause);

}  // namespace faultline
