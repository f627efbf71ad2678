#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "faultline/error.h"

namespace faultline {
namespace {

[[noreturn]] void throw_errno(const std::string& action) {
  const int number = errno;
  const std::string message = action + ": " + std::generic_category().message(number);
  if (means_no_room(number)) throw Error(Error::Code::no_room, message);
  throw Error(number == ENOENT ? Error::Code::not_found : Error::Code::internal, message);
}

}  // namespace

bool means_no_room(int error_number) {
  return error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
}

File File::open(const std::filesystem::path& path, int flags) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0644);
  if (descriptor < 0) throw_errno("cannot open " + path.string());
  return File(descriptor);
}

File File::temporary(const std::filesystem::path& directory) {
  std::string name = directory / ".faultline-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) throw_errno("cannot create a temporary file in " + directory.string());
  ::unlink(name.c_str());
  return File(descriptor);
}

File File::duplicate(int descriptor) {
  const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) throw_errno("cannot open a temporary file");
  return File(copy);
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) throw_errno("cannot write a temporary file");
    bytes.remove_prefix(written);
    offset += written;
  }
}

std::string File::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  if (::pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset)) != std::ssize(bytes)) {
    throw_errno("cannot read a temporary file");
  }
  return bytes;
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw_errno("cannot read a temporary file");
  return status.st_size;
}

void File::rewind() const {
  if (::lseek(descriptor_, 0, SEEK_SET) != 0) throw_errno("cannot read a temporary file");
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) throw_errno("cannot write to the disk");
}

}  // namespace faultline
