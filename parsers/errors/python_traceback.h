#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// Reads one exception and its frames, as the interpreter or any of pytest's `--tb` styles prints
/// them.
class PythonTraceback {
 public:
  /// Reads the next line. The caller should first remove any indentation that the runner added.
  void read(std::string_view text, LineNumber line);
  /// Takes the next lines to be in the interpreter's format, even with no "Traceback" line above.
  void expect_native_format() { state_ = State::native_frames; }

  bool has_exception() const { return state_ == State::message || state_ == State::done; }
  /// The file of the outermost frame in the project's own code. Empty if there is none.
  const std::string& first_file() const { return first_file_; }

  /// The exception's message. If no exception was read, it is whatever else was printed.
  Message message() const;
  LineNumber line() const { return has_exception() ? exception_line_ : remark_line_; }

 private:
  enum class State : std::uint8_t { frames, native_frames, message, done };

  struct Frame {
    std::string file;
    std::string line;
    std::string function;
    std::string source;
  };

  bool read_frame(std::string_view text);
  void read_source(std::string_view text);
  void read_marked(std::string_view text, LineNumber line);
  void read_more(std::string_view text);
  void begin_exception(std::string_view text, LineNumber line);
  void add_frame(Frame frame);
  const Frame& frame_of_site() const;

  State state_ = State::frames;
  Frame frame_;       // the innermost one in the project's own code, else the innermost
  Frame long_frame_;  // pytest's long style names a frame's file after its source
  /// The innermost frame in the first installed package that `frame_` calls.
  Frame package_frame_;
  std::vector<Frame> own_frames_;  // the last few, outermost first
  std::vector<Frame> library_frames_;
  bool wants_source_ = false;
  bool is_marked_ = false;  // the message's lines start with "E"
  std::size_t margin_ = 0;
  std::string first_file_;
  Message exception_;
  LineNumber exception_line_ = 0;
  Message remarks_;
  LineNumber remark_line_ = 0;
};

/// The message of an exception of which only the first line is known.
Message python_message(std::string_view headline, std::string_view location = {});

/// Adds what the test's name shows to a message: its parameters, and the site of an assertion that
/// has no frames.
void add_test_context(Message& message, std::string_view test);

}  // namespace faultline
