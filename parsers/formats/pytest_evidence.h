#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "parsers/cause/clue.h"
#include "parsers/formats/pytest_lines.h"

namespace faultline::pytest {

/// A line that names a test that did not pass.
struct Mention {
  Status status;
  /// The test's id, which in a line of the short summary may be followed by a message.
  std::string text;
  LineNumber line = 0;
  Duration duration;
};

/// A failure's own section, headed by a title that is not the whole id.
struct Section {
  Status status;
  std::string title;
  std::string first_file;
  Failure failure;
};

/// What one session says about its failures. pytest tells of each in up to three places, and no
/// one place is always there or always complete.
struct Evidence {
  std::vector<Mention> progress;
  std::vector<Mention> summary;
  std::vector<Section> sections;
  /// The failures that `--tb=line` prints, which name no tests.
  std::vector<Failure> one_liners;
  std::optional<Totals> totals;
  /// By test id, the clearest error that a failing test printed outside pytest's capture.
  std::map<std::string, Clue> printed;
  /// What killed each xdist worker that died, in order.
  std::vector<Clue> crashes;

  /// How many of the failures and errors in `totals` are shown.
  std::uint64_t shown() const;
};

/// Merges the evidence into one failure per test. After those comes one for each further section of
/// a test, as subtests have. A test whose only failures were rerun is marked flaky.
std::vector<Failure> reconcile(Evidence evidence);

}  // namespace faultline::pytest
