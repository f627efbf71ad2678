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
  /// A longer line keeps its first and last half of this. In an XML document, which would not
  /// survive that, it is folded instead.
  static constexpr std::size_t max_line_bytes = std::size_t{64} * 1024;
  /// This much is read as one piece, since it shows the encoding and whether the input is text.
  static constexpr std::size_t head_bytes = 4096;

  /// Each line of a block ends in LF. A block lives only during the call.
  using Consumer = std::function<void(std::string_view block)>;

  explicit LineReader(Consumer consumer) : consumer_(std::move(consumer)) {}

  /// Both throw Error for input that is not text; `finish` also for input that is empty.
  void feed(std::string_view bytes);
  void finish();

 private:
  void start();
  void read(std::string_view text);
  void hold(std::string_view part);
  void release_held_line();
  void emit(std::string_view block);

  Consumer consumer_;
  std::string head_;  // the first bytes, kept until they show what the input is
  bool started_ = false;
  bool is_xml_ = false;
  bool has_content_ = false;
  std::optional<Decoder> wide_;
  std::optional<Decoder> repair_;
  std::string held_;  // the line whose end has not come yet
  std::uint64_t dropped_ = 0;
};

}  // namespace faultline
