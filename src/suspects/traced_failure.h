// Which changed files a failure's stack passes through.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "model/commit_diff.h"
#include "model/repository_paths.h"

namespace faultline {

RepositoryFiles files_changed_by(std::span<const CommitDiff> diffs);

/// A failure, with the changed files that it points at.
struct TracedFailure {
  using Paths = std::vector<std::string>;

  struct Frame {
    /// Without its class or namespace. May be empty.
    std::string function;
    /// None if its file was not changed, and several if the log does not show which it is.
    Paths files;
  };

  /// Message::frames has only file names, so their folders are looked up in `nearby_log`, which is
  /// the text around the failure.
  TracedFailure(Failure traced, std::string_view nearby_log, const RepositoryFiles& changed);

  /// The files of all the frames, innermost first and each once.
  Paths files_on_stack() const;

  Failure failure;
  /// Where the error was reported. `line` is 0 if the log does not say.
  Paths reported_in;
  std::uint32_t line = 0;
  /// In the order of Message::frames, after one for the reported place if none is in its file.
  std::vector<Frame> frames;
  /// The files whose paths the message has.
  Paths named_files;
  /// The source code that its traceback quotes; see `quoted_source`. May be empty.
  std::string source;
};

/// Returns the source lines of the Python traceback that `log` ends in. pytest quotes each function
/// up to the line that failed, which shows what was called before the error.
std::string quoted_source(std::string_view log);

}  // namespace faultline
