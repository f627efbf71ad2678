#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/input/line_cleaner.h"
#include "parsers/input/prefix_evidence.h"
#include "parsers/input/secrets.h"
#include "parsers/rules/rule_book.h"

namespace faultline {

/// How the literals of a RuleBook are found. Every way gives the same report.
enum class Scanning : std::uint8_t {
  /// One pass of the prefilter over each window. Secrets are looked for only at its hits.
  by_window,
  /// As `by_window`, but in a long log another thread does it, ahead of the parsers.
  ahead,
  /// The reference, for tests: a plain search for each literal in each line.
  by_line,
};

using Hits = std::span<const Prefilter::Hit>;

/// A window that is ready for the parsers. Its views are of the window's bytes or of its own
/// strings, so it must not be moved.
struct ScannedWindow {
  /// The window with its secrets masked.
  std::string_view text;
  std::vector<MarkedLine> lines;
  std::vector<Prefilter::Hit> hits;
  /// By line, where its hits are in `hits`.
  struct Range {
    std::uint32_t first;
    std::uint32_t count;
  };
  std::vector<Range> ranges;
  /// Holds `text`, if there was a secret.
  std::string masked;
  /// Holds the lines that had colour or redraws, without them.
  std::string rendered;

  Hits hits_of(std::size_t line) const {
    return Hits(hits).subspan(ranges[line].first, ranges[line].count);
  }
};

/// Masks the secrets in each window of one log, splits it into clean lines and finds their
/// literals. It depends on nothing that a parser finds.
class WindowScanner {
 public:
  /// `rules` must outlive the scanner.
  WindowScanner(const RuleBook& rules, Scanning scanning) : rules_(rules), scanning_(scanning) {}

  /// Replaces `scanned` with the next window, which ends in LF.
  void scan(std::string_view window, ScannedWindow& scanned);

  /// How many lines all windows have had.
  LineNumber line_count() const { return cleaner_.count(); }

 private:
  void scan_by_window(std::string_view window, ScannedWindow& scanned);
  void scan_by_line(std::string_view window, ScannedWindow& scanned);
  void mask_at_hits(ScannedWindow& scanned);
  unsigned secret_types_among(Hits hits) const;
  MarkedLine& add_line(ScannedWindow& scanned);
  void set_hits(ScannedWindow::Range range, ScannedWindow& scanned) const;
  void append_hits(Hits hits, ScannedWindow& scanned) const;

  const RuleBook& rules_;
  Scanning scanning_;
  SecretMasker secrets_{rules_.secret_rules()};
  LineCleaner cleaner_;
  /// Copying this is several times quicker than the way in which g++ fills a new line with zeros.
  MarkedLine blank_line_;
  /// The hits in a window's masked copy while that is being made, and in one line.
  std::vector<Prefilter::Hit> masked_hits_;
  std::vector<Prefilter::Hit> line_hits_;
};

}  // namespace faultline
