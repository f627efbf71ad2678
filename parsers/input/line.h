#pragma once

#include <cstdint>
#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Which of several interleaved outputs a line belongs to.
struct ChannelId {
  enum class Source : std::uint8_t { main, ctest, docker, label };

  Source source = Source::main;
  std::uint32_t number = 0;

  auto operator<=>(const ChannelId&) const = default;
};

/// One line of a log. Its views are valid only until the next line is read.
struct Line {
  /// What the program printed, without colour, added prefixes or trailing blanks.
  std::string_view text;
  /// The line as stored, without its line end.
  std::string_view raw;
  LineNumber number = 0;
  ChannelId channel;
  /// The job and the step that `gh run view --log` names in its columns. Empty in other logs.
  std::string_view job;
  std::string_view step;
  /// Whether the CI system marked the line as an error.
  bool annotated = false;
};

}  // namespace faultline
