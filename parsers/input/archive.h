#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/limits.h"

namespace faultline {

/// The logs in a file: itself, plain or compressed (gzip, zstd, xz, bzip2), or the entries of a
/// tar or zip archive. Every method throws Error when the data is damaged or passes a limit.
class Archive {
 public:
  /// Reads from the descriptor's present offset and does not close it.
  explicit Archive(int descriptor, const ReadingLimits& limits = {});
  ~Archive();
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  /// Moves to the next log and returns its name, which is "" when the file is the log itself.
  /// Returns nullopt after the last. In a zip, it can move on from an entry that is damaged.
  std::optional<std::string> next_entry();

  /// Whether the present entry is a symbolic link, which has no content of its own.
  bool is_at_link() const { return is_at_link_; }

  /// The next bytes of the present log, empty at its end. They live until the next call.
  std::string_view read();

  /// Reads the present entry as a file in its turn. What the result unpacks counts towards this
  /// archive's limits. It must be destroyed before this archive is used again.
  Archive open_entry();

 private:
  class Reader;
  struct Usage;

  Archive(Archive& outer, std::shared_ptr<Usage> usage);

  void read_entries_from_stream();
  std::string_view read_stream();

  /// Shared with the archives around and inside this one.
  std::shared_ptr<Usage> usage_;
  /// Decompresses the file. It is null if `entries_` reads the descriptor itself.
  std::unique_ptr<Reader> stream_;
  /// The first bytes of `stream_`, until `entries_` has taken them.
  std::string_view first_bytes_;
  std::unique_ptr<Reader> entries_;
  bool is_nested_ = false;
  bool has_entries_ = false;
  bool is_at_link_ = false;
};

}  // namespace faultline
