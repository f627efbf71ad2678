#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "parsers/input/docker_json.h"
#include "parsers/input/line.h"
#include "parsers/input/prefix_stripper.h"
#include "parsers/input/terminal.h"

namespace faultline {

/// Splits the blocks of one log into numbered lines, and removes Docker's JSON, colour, redraws and
/// well-known prefixes.
class LineCleaner {
 public:
  /// Calls `visit(const Line&)` for each line of the next block, which ends in LF. The lines' views
  /// last as long as the block, or until the next call.
  template <typename Visit>
  void clean(std::string_view block, Visit visit) {
    clean(block, all_rendered_, visit);
  }

  /// The same, but the views last as long as the block and `all_rendered`, which is given the text
  /// of the lines that had to be rendered.
  template <typename Visit>
  void clean(std::string_view block, std::string& all_rendered, Visit visit) {
    RenderingFinder finder(block);
    // Rendering never lengthens a line, so the text does not move as it grows.
    all_rendered.clear();
    all_rendered.reserve(block.size());
    for (std::size_t start = 0; start < block.size();) {
      const std::size_t line_feed = block.find('\n', start);
      std::string_view raw = block.substr(start, line_feed - start);
      while (raw.ends_with('\r')) raw.remove_suffix(1);
      Line line{.text = raw, .raw = raw, .number = ++count_};
      const bool is_record = may_be_docker_record(raw) && read_docker_record(raw, record_);
      was_rendered_ = is_record || finder.is_needed(start, start + raw.size());
      was_redrawn_ = false;
      if (was_rendered_) {
        was_redrawn_ = render(is_record ? record_ : raw, rendered_);
        all_rendered += rendered_;
        line.text = std::string_view(all_rendered).substr(all_rendered.size() - rendered_.size());
      }
      prefixes_.strip(line);
      visit(line);
      start = line_feed + 1;
    }
  }

  /// The present line without its JSON, colour and redraws, if it had any; else null.
  const std::string* rendered() const { return was_rendered_ ? &rendered_ : nullptr; }
  /// Whether a redraw erased the start of the present line.
  bool was_redrawn() const { return was_redrawn_; }
  /// How many lines have been read so far.
  LineNumber count() const { return count_; }

 private:
  PrefixStripper prefixes_;
  std::string record_;
  std::string rendered_;
  /// The text of the block's rendered lines.
  std::string all_rendered_;
  bool was_rendered_ = false;
  bool was_redrawn_ = false;
  LineNumber count_ = 0;
};

}  // namespace faultline
