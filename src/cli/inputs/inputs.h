#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/file.h"

namespace faultline::cli {

/// A file that a LOG argument names.
struct Input {
  /// "-" is standard input.
  std::string path;
  /// Set for a file that was found in a folder. It is skipped if it turns out not to be a log.
  bool is_optional = false;
  /// The temporary file that holds a downloaded log. If set, `path` is only a name to show.
  std::shared_ptr<const File> downloaded;

  /// Opens the file, calls `read` with its descriptor, and returns true. An Error from `read` is
  /// thrown again with the file's name in front. If the input is optional and is empty or not text,
  /// the Error is printed instead, and the result is false.
  bool open(const std::function<void(int descriptor)>& read) const;
};

/// The inputs that LOG arguments name. A folder stands for the files below it, sorted by path and
/// without hidden files.
std::vector<Input> find_inputs(const std::vector<std::string>& arguments);

}  // namespace faultline::cli
