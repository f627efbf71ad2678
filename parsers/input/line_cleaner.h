#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "parsers/input/line.h"
#include "parsers/input/prefix_stripper.h"
#include "parsers/input/terminal.h"

namespace faultline {

/// Splits the blocks of one log into numbered lines, and removes colour, redraws and added
/// prefixes.
class LineCleaner {
 public:
  /// Calls `visit(const Line&)` for each line of the next block, which ends in LF.
  template <typename Visit>
  void clean(std::string_view block, Visit visit) {
    RenderingFinder finder(block);
    for (std::size_t start = 0; start < block.size();) {
      const std::size_t line_feed = block.find('\n', start);
      std::string_view raw = block.substr(start, line_feed - start);
      while (raw.ends_with('\r')) raw.remove_suffix(1);
      Line line{.text = raw, .raw = raw, .number = ++count_};
      was_rendered_ = finder.is_needed(start, start + raw.size());
      if (was_rendered_) {
        render(raw, rendered_);
        line.text = rendered_;
      }
      prefixes_.strip(line);
      visit(line);
      start = line_feed + 1;
    }
  }

  /// The present line without its colour and redraws, if it had any; else null.
  const std::string* rendered() const { return was_rendered_ ? &rendered_ : nullptr; }
  /// How many lines have been read so far.
  LineNumber count() const { return count_; }

 private:
  PrefixStripper prefixes_;
  std::string rendered_;
  bool was_rendered_ = false;
  LineNumber count_ = 0;
};

}  // namespace faultline
