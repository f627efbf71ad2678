#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct archive;

namespace faultline {

/// The logs in a file: itself, plain or compressed (gzip, zstd, xz, bzip2), or the entries of a
/// tar or zip archive. Every method throws Error when the data is damaged.
class Archive {
 public:
  /// Reads from the descriptor's present offset and does not close it.
  explicit Archive(int descriptor);

  /// Moves to the next log. Its name is empty when the file is the log itself.
  std::optional<std::string> next_entry();

  /// The next bytes of the present log, empty at its end. They live until the next call.
  std::string_view read();

 private:
  struct Free {
    void operator()(archive* reader) const;
  };

  [[noreturn]] void fail() const;

  std::unique_ptr<archive, Free> reader_;
  bool has_entries_ = false;
};

}  // namespace faultline
