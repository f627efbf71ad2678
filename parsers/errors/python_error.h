#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "parsers/errors/python_traceback.h"

namespace faultline {

/// Reads one Python failure, which may be a chain of exceptions or a group of them.
///
/// The message is that of the root error: the cause under each `raise ... from`, and the leaves of
/// a group. Their wrappers are named below it. An exception that was raised while another was being
/// handled may have nothing to do with that one, so it leads, and both identify the failure.
class PythonError {
 public:
  /// Reads the next line. The caller should first remove any indentation that the runner added.
  void read(std::string_view text, LineNumber line);

  bool has_exception() const { return current_.has_exception() || !leaves_.empty(); }
  /// Whether an exception group has begun, so that more of its exceptions may follow.
  bool is_in_group() const { return is_in_group_; }
  /// The file of the outermost frame, which in a test's failure is the test's own.
  const std::string& first_file() const { return first_file_; }
  /// The first line of the first exception of the chain; empty if there is no chain.
  const std::string& first_of_chain() const { return first_of_chain_; }
  /// The command that the message gives for running the test again. Empty if it gives none.
  const std::string& rerun() const { return rerun_; }

  /// The message of the root error. If no exception was read, it is whatever else was printed.
  Message message() const { return root().message; }
  LineNumber line() const { return root().line; }

  /// Whether the line joins one traceback to the next.
  static bool links_chain(std::string_view text);
  /// Whether the line starts with the border that Python draws around an exception group.
  static bool is_of_group(std::string_view text);

 private:
  struct Raised {
    Message message;
    LineNumber line = 0;
  };
  /// What the present exception follows in its chain.
  struct Link {
    Raised earlier;
    bool is_cause = false;
  };

  void read_rule(std::string_view rule);
  void follow_link(std::string_view text);
  /// The present exception, with its chain.
  Raised chained() const;
  Raised root() const;

  PythonTraceback current_;
  std::optional<Link> link_;
  std::vector<Raised> leaves_;
  std::string group_headline_;
  bool is_in_group_ = false;
  bool wants_rerun_ = false;
  std::string first_file_;
  std::string first_of_chain_;
  std::string rerun_;
};

}  // namespace faultline
