#include "parsers/input/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {

void Archive::Free::operator()(archive* reader) const { archive_read_free(reader); }

Archive::Archive(int descriptor, const ReadingLimits& limits)
    : reader_(archive_read_new()), limits_(limits) {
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
    // To skip the rest of an entry in a compressed stream is to unpack it, so that counts too.
    while (is_compressed() && is_inside_entry_) read();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader_.get(), &entry);
    if (status == ARCHIVE_EOF) {
      if (!has_entries_) throw Error(Error::Code::invalid, "the log is empty");
      return std::nullopt;
    }
    if (status < ARCHIVE_WARN) fail();
    is_inside_entry_ = true;
    if (++entries_seen_ > limits_.entries) {
      throw Error(Error::Code::too_large,
                  concat({"the archive has more than ", with_commas(limits_.entries),
                          " entries, the limit that --max-entries sets"}));
    }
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
    is_inside_entry_ = status != ARCHIVE_EOF;
    if (!is_inside_entry_) return {};
    if (status != ARCHIVE_OK) fail();
  }
  bytes_read_ += size;
  const bool is_plain = archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW && !is_compressed();
  if (bytes_read_ > limits_.expanded_bytes && !is_plain) {
    throw Error(Error::Code::too_large,
                concat({"it unpacks to more than ", with_commas(limits_.expanded_bytes),
                        " bytes, the limit that --max-expanded sets"}));
  }
  return {static_cast<const char*>(bytes), size};
}

bool Archive::is_compressed() const {
  return archive_filter_code(reader_.get(), 0) != ARCHIVE_FILTER_NONE;
}

void Archive::fail() const {
  const char* reason = archive_error_string(reader_.get());
  throw Error(Error::Code::invalid,
              concat({"cannot read it: ", reason != nullptr ? reason : "the data is cut short"}));
}

}  // namespace faultline
