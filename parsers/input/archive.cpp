// A file is read in two stages: one decompresses it, and the next splits it into entries. Between
// them go the NULs that log rotation leaves, which libarchive would take for the end of a tar.

#include "parsers/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <exception>
#include <functional>
#include <utility>

#include "base/text.h"
#include "faultline/error.h"
#include "parsers/input/line_reader.h"

namespace faultline {

/// One libarchive reader.
class Archive::Reader {
 public:
  enum class Stage : std::uint8_t { decompress, split };
  /// Gives the next bytes, and none at the end. It may throw.
  using Source = std::function<std::string_view()>;
  /// The first block of a file is read several times, to find out what the file is.
  static constexpr std::size_t read_bytes = std::size_t{64} * 1024;

  Reader(Stage stage, int descriptor) : Reader(stage) {
    if (archive_read_open_fd(handle_.get(), descriptor, read_bytes) != ARCHIVE_OK) fail();
  }

  Reader(Stage stage, Source source) : Reader(stage) {
    source_ = std::move(source);
    if (archive_read_open(handle_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
  }

  /// Null after the last entry.
  archive_entry* next_header() {
    if (failure_) std::rethrow_exception(failure_);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status < ARCHIVE_WARN || failure_) fail();
    is_inside_entry_ = status != ARCHIVE_EOF;
    return is_inside_entry_ ? entry : nullptr;
  }

  std::string_view read() {
    if (failure_) std::rethrow_exception(failure_);
    const void* bytes = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    while (is_inside_entry_ && size == 0) {
      const int status = archive_read_data_block(handle_.get(), &bytes, &size, &offset);
      is_inside_entry_ = status == ARCHIVE_OK;
      if ((status != ARCHIVE_OK && status != ARCHIVE_EOF) || failure_) fail();
    }
    return is_inside_entry_ ? std::string_view(static_cast<const char*>(bytes), size) : "";
  }

  bool is_inside_entry() const { return is_inside_entry_; }
  bool is_raw() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_RAW; }
  bool is_zip() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_ZIP; }
  bool is_compressed() const {
    return archive_filter_code(handle_.get(), 0) != ARCHIVE_FILTER_NONE;
  }

 private:
  struct Free {
    void operator()(archive* handle) const { archive_read_free(handle); }
  };

  explicit Reader(Stage stage) : handle_(archive_read_new()) {
    archive_read_support_format_raw(handle_.get());
    archive_read_support_format_empty(handle_.get());
    if (stage == Stage::split) {
      archive_read_support_format_tar(handle_.get());
      archive_read_support_format_zip(handle_.get());
      // Otherwise all but the first part of `cat a.tar b.tar` would be dropped without a word.
      archive_read_set_format_option(handle_.get(), "tar", "read_concatenated_archives", "1");
      return;
    }
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
                               archive_read_support_filter_xz, archive_read_support_filter_bzip2}) {
      support(handle_.get());
    }
  }

  /// An exception must not pass through libarchive, so it waits in `failure_`.
  static la_ssize_t supply(archive* /*handle*/, void* context, const void** bytes) {
    Reader& self = *static_cast<Reader*>(context);
    try {
      const std::string_view next = self.source_();
      *bytes = std::to_address(next.begin());
      return std::ssize(next);
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  [[noreturn]] void fail() {
    if (failure_) std::rethrow_exception(failure_);
    const char* reason = archive_error_string(handle_.get());
    const std::string message = concat(
        {"cannot read it: ", trim_space(reason != nullptr ? reason : "the data is cut short")});
    // Only a zip's entries are packed apart, so that those after a damaged one can be read.
    if (!is_zip()) failure_ = std::make_exception_ptr(Error(Error::Code::invalid, message));
    throw Error(Error::Code::invalid, message);
  }

  Source source_;
  std::unique_ptr<archive, Free> handle_;
  /// Once set, every call throws it.
  std::exception_ptr failure_;
  bool is_inside_entry_ = false;
};

/// How much of its limits one file has used.
struct Archive::Usage {
  ReadingLimits limits;
  std::uint64_t entries = 0;
  std::uint64_t expanded_bytes = 0;

  void count_entry() {
    if (++entries <= limits.entries) return;
    throw Error(Error::Code::too_large,
                concat({"the archive has more than ", with_commas(limits.entries),
                        " entries, the limit that --max-entries sets"}));
  }

  void count_expanded(std::string_view bytes) {
    expanded_bytes += bytes.size();
    if (expanded_bytes <= limits.expanded_bytes) return;
    throw Error(Error::Code::too_large,
                concat({"it unpacks to more than ", with_commas(limits.expanded_bytes),
                        " bytes, the limit that --max-expanded sets"}));
  }
};

Archive::Archive(int descriptor, const ReadingLimits& limits)
    : usage_(std::make_shared<Usage>(Usage{limits})) {
  const off_t start = ::lseek(descriptor, 0, SEEK_CUR);
  stream_ = std::make_unique<Reader>(Reader::Stage::decompress, descriptor);
  if (stream_->next_header() != nullptr) first_bytes_ = read_stream();
  // A zip is best read from its directory, which takes a file that can seek. It may follow other
  // data, but its headers hold NULs, so a short file that has none need not be read again.
  const bool is_short_text =
      first_bytes_.size() < Reader::read_bytes && first_bytes_.find('\0') == npos;
  const bool needs_stream =
      start < 0 || stream_->is_compressed() || first_bytes_.starts_with('\0') || is_short_text;
  if (needs_stream || ::lseek(descriptor, start, SEEK_SET) != start) {
    read_entries_from_stream();
    return;
  }
  first_bytes_ = {};
  stream_.reset();
  entries_ = std::make_unique<Reader>(Reader::Stage::split, descriptor);
}

Archive::Archive(Archive& outer, std::shared_ptr<Usage> usage)
    : usage_(std::move(usage)),
      stream_(
          std::make_unique<Reader>(Reader::Stage::decompress, [&outer] { return outer.read(); })),
      is_nested_(true) {
  if (stream_->next_header() != nullptr) first_bytes_ = read_stream();
  read_entries_from_stream();
}

Archive::~Archive() = default;

Archive Archive::open_entry() { return {*this, usage_}; }

void Archive::read_entries_from_stream() {
  while (!first_bytes_.empty() && LineReader::without_leading_nuls(first_bytes_).empty()) {
    first_bytes_ = read_stream();
  }
  first_bytes_ = LineReader::without_leading_nuls(first_bytes_);
  entries_ = std::make_unique<Reader>(Reader::Stage::split, [this] {
    return first_bytes_.empty() ? read_stream() : std::exchange(first_bytes_, {});
  });
}

std::string_view Archive::read_stream() {
  const std::string_view bytes = stream_->read();
  if (stream_->is_compressed()) usage_->count_expanded(bytes);
  return bytes;
}

std::optional<std::string> Archive::next_entry() {
  for (;;) {
    // Without its directory, the rest of a zip's entry is skipped by unpacking it, so that counts.
    while (stream_ && entries_->is_zip() && entries_->is_inside_entry()) read();
    archive_entry* entry = entries_->next_header();
    if (entry == nullptr) {
      if (!has_entries_) throw Error(Error::Code::invalid, LineReader::empty_log);
      return std::nullopt;
    }
    if (!is_nested_ || !entries_->is_raw()) usage_->count_entry();
    is_at_link_ = archive_entry_filetype(entry) == AE_IFLNK;
    if (archive_entry_filetype(entry) != AE_IFREG && !is_at_link_) continue;
    has_entries_ = true;
    if (entries_->is_raw()) return "";
    const char* path = archive_entry_pathname_utf8(entry);
    std::string_view name = path != nullptr ? path : "";
    consume(name, "./");
    return std::string(name.empty() ? "unnamed" : name);
  }
}

std::string_view Archive::read() {
  const std::string_view bytes = entries_->read();
  // Whatever else is packed is compressed whole, and `read_stream` has counted it.
  if (entries_->is_zip()) usage_->count_expanded(bytes);
  return bytes;
}

}  // namespace faultline
