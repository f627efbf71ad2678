#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "parsers/input/decoder.h"

namespace faultline {

/// Turns chunks of bytes into blocks of whole UTF-8 lines. It alone owns partial lines and limits.
class LineReader {
 public:
  /// A longer line loses its middle. In an XML document, which would not survive that, it is broken
  /// into several lines instead.
  static constexpr std::size_t max_line_bytes = std::size_t{64} * 1024;
  /// How much of the input's start is examined to find its encoding, and whether it is text.
  static constexpr std::size_t head_bytes = 4096;
  /// The message for input that has only blanks.
  static constexpr const char* empty_log = "the log is empty";

  /// A log that is rotated while it is being written starts with NULs.
  static std::string_view without_leading_nuls(std::string_view bytes);

  /// Receives blocks of lines, each of which ends in LF. A block lives only during the call.
  using Consumer = std::function<void(std::string_view block)>;

  explicit LineReader(Consumer consumer) : consumer_(std::move(consumer)) {}

  /// Both throw Error for input that is not text; `finish` also for input that is empty.
  void feed(std::string_view bytes);
  void finish();

 private:
  std::string_view gather_head(std::string_view bytes);
  void start(bool is_whole);
  void read(std::string_view text);
  void hold(std::string_view part);
  void release_held_line();
  void emit(std::string_view block);

  Consumer consumer_;
  std::string head_;  // the first bytes, kept until they show what the input is
  /// How much of the input `head_` is to hold. It grows if the first bytes are not text.
  std::size_t wanted_head_bytes_ = head_bytes;
  std::size_t leading_nuls_ = 0;
  bool started_ = false;
  bool is_xml_ = false;
  bool has_content_ = false;
  /// Set if the input is UTF-16 or UTF-32.
  std::optional<Decoder> wide_;
  /// Made when the first invalid UTF-8 is met.
  std::optional<Decoder> repair_;
  std::string held_;  // the line whose end has not come yet
  /// How many bytes have been cut from the middle of `held_`.
  std::uint64_t dropped_ = 0;
};

}  // namespace faultline
