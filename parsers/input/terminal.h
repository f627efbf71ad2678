#pragma once

#include <array>
#include <span>
#include <string_view>

namespace faultline {

/// Finds the lines of a block that hold colour, a carriage return or anything else that `render`
/// changes. Most hold none, and searching the block is many times faster than searching each.
class RenderingFinder {
 public:
  explicit RenderingFinder(std::string_view block) : block_(block) {}

  /// Whether the line at [start, end) of the block needs `render`. Lines must be asked about in
  /// order.
  bool is_needed(std::size_t start, std::size_t end) {
    return nearest_ < end && search(start) < end;
  }

 private:
  static constexpr std::array<std::string_view, 4> marks{"\x1b", "\r", "^[[", "\u00A0"};

  std::size_t search(std::size_t start);

  std::string_view block_;
  /// The offset of each mark's next occurrence. `nearest_` is the least of them.
  std::array<std::size_t, marks.size()> next_{};
  std::size_t nearest_ = 0;
};

/// What a terminal is left showing after a line.
struct Rendering {
  std::string_view text;
  /// Whether a redraw erased the start of the line.
  bool is_redrawn = false;
};

/// Writes the rendering of `raw` at the start of `room`, which must be at least as long.
/// An escape may also be spelt `^[`, as `cat -v` and the `gh` client do. A no-break space, which
/// copying from a web page leaves, becomes a plain one.
Rendering render(std::string_view raw, std::span<char> room);

}  // namespace faultline
