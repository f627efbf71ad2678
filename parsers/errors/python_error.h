#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Reads one Python failure, as the interpreter or any of pytest's `--tb` styles prints it.
/// Of chained exceptions the last is the message, and the first is named in it.
class PythonError {
 public:
  /// The log is best served if `text` has no indentation but its own.
  void read(std::string_view text, LineNumber line);

  bool has_exception() const { return state_ == State::message || state_ == State::done; }
  /// More lines would be taken as part of the exception's message.
  bool message_is_open() const { return state_ == State::message; }
  /// The file of the outermost frame, which in a test's failure is the test's own.
  const std::string& first_file() const { return first_file_; }
  /// The first exception of the chain; empty if there is no chain.
  const std::string& root_cause() const { return root_cause_; }
  /// The command that the message gives for running the test again, if any.
  const std::string& rerun() const { return rerun_; }

  /// Without an exception, the message is whatever else was printed.
  Message message() const;
  LineNumber line() const { return has_exception() ? exception_line_ : remark_line_; }

  /// Whether the line joins one traceback to the next.
  static bool links_chain(std::string_view text);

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

  State state_ = State::frames;
  Frame frame_;       // the innermost one in the project's own code, else the innermost
  Frame long_frame_;  // pytest's long style names a frame's file after its source
  bool in_project_ = false;
  bool wants_source_ = false;
  bool is_marked_ = false;  // the message's lines start with "E"
  bool wants_rerun_ = false;
  std::size_t margin_ = 0;
  std::string first_file_;
  std::string root_cause_;
  std::string rerun_;
  Message exception_;
  LineNumber exception_line_ = 0;
  Message remarks_;
  LineNumber remark_line_ = 0;
};

/// The message of an exception of which only the first line is known.
Message python_message(std::string_view headline);

/// Adds what a test's name tells: its parameters, and where an assertion without frames stands.
void add_test_context(Message& message, std::string_view test);

}  // namespace faultline
