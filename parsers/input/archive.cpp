#include "parsers/input/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "faultline/error.h"
#include "model/text.h"

namespace faultline {

void Archive::Free::operator()(archive* reader) const { archive_read_free(reader); }

Archive::Archive(int descriptor) : reader_(archive_read_new()) {
  constexpr std::size_t read_bytes = std::size_t{256} * 1024;
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
                             archive_read_support_filter_xz, archive_read_support_filter_bzip2,
                             archive_read_support_format_tar, archive_read_support_format_zip,
                             archive_read_support_format_raw, archive_read_support_format_empty}) {
    support(reader_.get());
  }
  if (archive_read_open_fd(reader_.get(), descriptor, read_bytes) != ARCHIVE_OK) fail();
}

std::optional<std::string> Archive::next_entry() {
  for (;;) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_.get(), &entry);
    if (status == ARCHIVE_EOF) {
      if (!has_entries_) throw Error(Error::Code::invalid, "the log is empty");
      return std::nullopt;
    }
    if (status < ARCHIVE_WARN) fail();
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    has_entries_ = true;
    if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW) return "";
    const char* path = archive_entry_pathname_utf8(entry);
    std::string_view name = path != nullptr ? path : "unnamed";
    consume(name, "./");
    return std::string(name);
  }
}

std::string_view Archive::read() {
  const void* bytes = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  while (size == 0) {
    const int status = archive_read_data_block(reader_.get(), &bytes, &size, &offset);
    if (status == ARCHIVE_EOF) return {};
    if (status != ARCHIVE_OK) fail();
  }
  return {static_cast<const char*>(bytes), size};
}

void Archive::fail() const {
  const char* reason = archive_error_string(reader_.get());
  throw Error(Error::Code::invalid,
              concat({"cannot read it: ", reason != nullptr ? reason : "the data is cut short"}));
}

}  // namespace faultline
