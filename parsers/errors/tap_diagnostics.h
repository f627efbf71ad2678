#pragma once

#include <string>
#include <string_view>

#include "faultline/report.h"
#include "parsers/errors/stack_error.h"

namespace faultline {

/// Reads what follows a failed test in TAP: comments, as Test::More and Bats print them, or a YAML
/// block, as tape and Node.js do.
class TapDiagnostics {
 public:
  /// `text` is a comment without its `#`.
  void read_comment(std::string_view text, LineNumber line);
  /// `text` is a line between `---` and `...`, with its indent.
  void read_yaml(std::string_view text, LineNumber line);

  /// Its text is empty if the diagnostics give no more than a place.
  Message message() const;
  /// The line on which the message starts, or 0.
  LineNumber line() const { return line_; }
  /// Why Node.js failed the test, such as `subtestsFailed`. Empty for other producers.
  std::string_view failure_type() const { return failure_type_; }
  /// Whether the test stands for a whole process, which exited or was killed.
  bool is_of_process() const { return is_of_process_; }

 private:
  void read_value(std::string_view value, LineNumber line);
  void add_text(std::string_view text, LineNumber line);

  Message stated_;  // comments, or the value of `error` or `message`
  Message values_;  // the comparison, for a block that states no error
  StackError stack_;
  std::string error_type_;
  std::string failure_type_;
  std::string key_;
  std::size_t key_indent_ = std::string_view::npos;
  LineNumber line_ = 0;
  bool is_of_process_ = false;
};

}  // namespace faultline
