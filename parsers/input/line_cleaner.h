#pragma once

#include <optional>
#include <span>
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
    for (begin_block(block, own_rendered_); has_line();) {
      Line line;
      read_line(line);
      visit(line);
    }
  }

  /// Starts on the next block, which ends in LF. The views of its lines last as long as the block
  /// and `rendered`, which is given the text of the lines that had to be rendered.
  void begin_block(std::string_view block, std::string& rendered) {
    block_ = block;
    next_start_ = 0;
    finder_ = RenderingFinder(block);
    // Rendering never lengthens a line, so the text need not move as it grows.
    if (rendered.size() < block.size()) rendered.resize(block.size());
    room_ = rendered;
  }

  bool has_line() const { return next_start_ < block_.size(); }

  /// Reads the block's next line into `line`, whose fields must have their default values.
  void read_line(Line& line) {
    const std::size_t start = next_start_;
    next_start_ = block_.find('\n', start) + 1;
    std::string_view raw(&block_[start], next_start_ - 1 - start);
    while (raw.ends_with('\r')) raw.remove_suffix(1);
    line.raw = raw;
    line.text = raw;
    line.number = ++count_;
    const bool is_record = may_be_docker_record(raw) && read_docker_record(raw, record_);
    rendering_.reset();
    if (is_record || finder_.is_needed(start, start + raw.size())) {
      rendering_ = render(is_record ? record_ : raw, room_);
      line.text = rendering_->text;
      room_ = room_.subspan(line.text.size());
    }
    prefixes_.strip(line);
  }

  /// The present line without its JSON, colour and redraws, if it had any.
  const std::optional<Rendering>& rendering() const { return rendering_; }
  /// How many lines have been read so far.
  LineNumber count() const { return count_; }

 private:
  PrefixStripper prefixes_;
  std::string record_;
  std::string_view block_;
  std::size_t next_start_ = 0;
  RenderingFinder finder_{""};
  /// Where the block's further rendered lines go.
  std::span<char> room_;
  /// The rendered lines of `clean`.
  std::string own_rendered_;
  std::optional<Rendering> rendering_;
  LineNumber count_ = 0;
};

}  // namespace faultline
