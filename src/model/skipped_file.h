#pragma once

#include <string>

namespace faultline {

/// A file in an archive that was not read.
struct SkippedFile {
  /// Its path in the archive. An archive inside another is written as a folder.
  std::string file;
  std::string reason;
  /// Whether it may hold a log, as a damaged file may. A log of one line then stands in for it.
  bool may_be_log = false;
};

}  // namespace faultline
