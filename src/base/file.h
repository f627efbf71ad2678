#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace faultline {

/// Whether an errno says that a disk, a quota or a limit on file size is used up.
bool means_no_room(int error_number);

/// An open file descriptor. Every operation throws Error with the system's reason.
class File {
 public:
  /// `flags` are those of open(2).
  static File open(const std::filesystem::path& path, int flags);
  /// Creates a file with no name, which is deleted when it is closed or the process dies.
  static File temporary(const std::filesystem::path& directory);
  /// Opens another descriptor of a file. The caller still owns `descriptor`.
  static File duplicate(int descriptor);

  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  int descriptor() const { return descriptor_; }
  /// `write_at` and `read_at` leave the file's own offset where it is.
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  std::string read_at(std::uint64_t offset, std::size_t size) const;
  std::string read_all() const { return read_at(0, size()); }
  std::uint64_t size() const;
  /// Moves the file's own offset to the start.
  void rewind() const;
  void sync() const;

 private:
  explicit File(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace faultline
