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
  /// It was found in a folder, where not everything is a log.
  bool is_optional = false;
  /// If set, `path` is only its name.
  std::shared_ptr<const File> downloaded;

  /// Calls `read` with its descriptor. An Error gains the file's name; one that only says that an
  /// optional input is no log is printed instead. Returns whether it was read.
  bool open(const std::function<void(int descriptor)>& read) const;
};

/// Replaces each folder with the files below it, in order, hidden ones aside.
std::vector<Input> find_inputs(const std::vector<std::string>& arguments);

}  // namespace faultline::cli
