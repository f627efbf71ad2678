// Decides whether what starts some lines is a prefix. There are three kinds of evidence: it stands
// before a landmark and the lines around repeat it, it starts nearly every line of the log, or it
// is clearly set off and starts several lines in a row.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/text.h"
#include "parsers/input/label.h"
#include "parsers/input/landmarks.h"
#include "parsers/input/line.h"

namespace faultline {

/// A line, with what the search for prefixes needs to know about it.
struct MarkedLine {
  Line line;
  /// A landmark whose literal the line holds, or null.
  const Landmark* landmark = nullptr;
  /// Whether a redraw erased the start of the line.
  bool is_redrawn = false;

  /// Whether the line would show a prefix if its neighbours had one.
  bool would_show_prefix() const { return !line.text.empty() && !is_redrawn; }
};

using MarkedLines = std::span<const MarkedLine>;

/// A prefix, as one line has it.
struct FoundPrefix {
  /// The index of the line.
  std::size_t line = 0;
  /// Empty if the prefix is an indent.
  std::optional<Label> label;
  /// The width of the indent. A label has none: all its lines show how many blanks follow it.
  std::size_t indent = npos;
};

/// The prefix before the landmark of line `index`, if the lines around bear it out. Of several
/// stacked prefixes it is the outermost.
std::optional<FoundPrefix> prefix_before_landmark(MarkedLines lines, std::size_t index);
/// The prefix of nearly all of `lines`, which are a log's first.
std::optional<FoundPrefix> prefix_of_all(MarkedLines lines);
/// The distinct label, such as `web-1 |`, that line `index` and several after it start with.
std::optional<FoundPrefix> prefix_of_run(MarkedLines lines, std::size_t index);

}  // namespace faultline
