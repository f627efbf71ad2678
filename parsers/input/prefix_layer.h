#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "parsers/input/prefix_evidence.h"
#include "parsers/input/prefix_stripper.h"

namespace faultline {

/// Finds the outermost unknown prefix of each line of a log, and works out what the line is without
/// it. A prefix that has been found is looked for in the next window too.
class PrefixLayer {
 public:
  /// One shape of prefix, with the labels of that shape that are known to be prefixes.
  struct Prefix {
    /// Zero for an indent.
    std::size_t field_count = 0;
    std::string shape;
    /// By Label::key, how many blanks after the label belong to the prefix.
    std::map<std::string, std::size_t> gaps;
    /// How many lines in a row may lack the prefix before it has ended.
    std::size_t max_misses = 0;
    /// How its labels name sources. Set once the prefix's first window has been read.
    std::optional<Label::Numbers> numbers;
    /// The source that began alone, if any. Its lines stay among those without a prefix.
    std::string lone_source;
    /// Whether the next window may go on with it.
    bool is_open = false;
    /// For the caller: whether the prefix has been seen outside a test's output.
    bool is_accepted = false;
  };

  /// The prefix of one line.
  struct Match {
    /// Null if the line has none.
    Prefix* prefix = nullptr;
    /// Empty for an indent, and for a blank or redrawn line.
    std::optional<Label> label;
    /// The name of the line's source. Empty if it need not be kept apart from the lines around.
    std::string source;
  };

  /// Reads the next window. Returns whether any of its lines has a prefix.
  bool read(MarkedLines lines);

  // These describe the lines of the last window, if `read` returned true.

  const Match& match(std::size_t index) const { return matches_[index]; }
  /// The lines without their prefixes. One that had none is blank.
  MarkedLines remainders() const { return remainders_; }

 private:
  void find_new_prefixes();
  void add(const FoundPrefix& found_prefix);
  void extend_from(std::size_t start, int step, Prefix& prefix);
  bool try_match(std::size_t index, Prefix& prefix);
  bool is_matched(std::size_t index) const;
  void add_other_sources(Prefix& prefix);
  void match_lines_without_prefix();
  void name_sources(Prefix& prefix);
  std::string lone_source_of(const Prefix& prefix) const;
  void cut();

  /// The window that is being read.
  MarkedLines lines_;
  bool is_first_window_ = true;
  std::list<Prefix> prefixes_;
  /// By line. Empty while the window has no match.
  std::vector<Match> matches_;
  std::vector<MarkedLine> remainders_;
  /// Removes the well-known prefixes that follow the unknown one.
  PrefixStripper stripper_;
};

}  // namespace faultline
