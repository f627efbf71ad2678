#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/limits.h"

struct archive;

namespace faultline {

/// The logs in a file: itself, plain or compressed (gzip, zstd, xz, bzip2), or the entries of a
/// tar or zip archive. Every method throws Error when the data is damaged or passes a limit.
class Archive {
 public:
  /// Reads from the descriptor's present offset and does not close it.
  explicit Archive(int descriptor, const ReadingLimits& limits = {});

  /// Moves to the next log and returns its name, which is "" when the file is the log itself.
  /// Returns nullopt after the last.
  std::optional<std::string> next_entry();

  /// The next bytes of the present log, empty at its end. They live until the next call.
  std::string_view read();

 private:
  struct Free {
    void operator()(archive* reader) const;
  };

  bool is_compressed() const;
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, Free> reader_;
  ReadingLimits limits_;
  std::uint64_t entries_seen_ = 0;
  std::uint64_t bytes_read_ = 0;
  bool has_entries_ = false;
  bool is_inside_entry_ = false;
};

}  // namespace faultline
