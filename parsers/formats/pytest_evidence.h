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
  /// From `-v`, the id. From the summary, the id and perhaps a message.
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
  /// `--tb=line`, which names no tests.
  std::vector<Failure> one_liners;
  std::optional<Totals> totals;
  /// The clearest error that a failing test printed uncaptured, by its id.
  std::map<std::string, Clue> printed;
  /// What killed each worker that died, in order.
  std::vector<Clue> crashes;

  /// How many of the failures and errors in `totals` are shown.
  std::uint64_t shown() const;
};

/// One failure per test, and after those one for each further section of a test, as its subtests
/// have. Those that were only rerun are marked flaky.
std::vector<Failure> reconcile(Evidence evidence);

}  // namespace faultline::pytest
