#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/rules.h"
#include "model/limits.h"
#include "store/run_writer.h"

namespace faultline {

/// The logs of one file, parsed, signed, clustered among themselves and compressed: all of an
/// upload's work that needs no database.
struct Bundle {
  using NoiseTest = std::function<bool(std::string_view line)>;

  struct Recipe {
    const Rules& rules;
    const ReadingLimits& limits;
    /// For a temporary file.
    std::filesystem::path folder;
    /// What the passing runs of a run's job print, if that can be known.
    std::function<NoiseTest(const RunFields&)> noise_of;
  };

  std::vector<NewRun> runs;
  /// Their frames point into it.
  File text;

  /// Throws Error as read_logs does.
  static Bundle make(int descriptor, const RunFields& fields, const Recipe& recipe);

  /// For another process with the same seal.
  void write(const Rules& rules, const std::function<void(std::string_view)>& put) const;
  /// Throws Error unless the file is a whole bundle with the seal of these rules.
  static Bundle read(File file, const Rules& rules);
};

}  // namespace faultline
