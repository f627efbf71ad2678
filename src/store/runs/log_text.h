// A log's text on its way into the database and out of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "base/file.h"
#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/db/digest.h"

struct ZSTD_CCtx_s;

namespace faultline {

/// Compresses the logs of one upload into a temporary file, before any transaction opens.
class Spool {
 public:
  struct Frame {
    LineNumber first_line;
    std::uint64_t offset;
    std::size_t size;
  };

  struct Log {
    std::vector<Frame> frames;
    std::string digest;
  };

  explicit Spool(const std::filesystem::path& directory);

  /// Adds whole lines to the present log.
  void append(std::string_view lines);
  /// Ends the present log and starts the next.
  Log finish_log();

  /// A log that is not finished is dropped.
  File take_file() &&;

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  void take_pending();
  void write_frame();

  File file_;
  std::uint64_t file_size_ = 0;
  std::unique_ptr<ZSTD_CCtx_s, Free> zstd_;
  std::string pending_;
  std::string frame_;  // it and the rest belong to `writing_` while that runs
  std::string compressed_;
  LineNumber next_line_ = 1;
  std::vector<Frame> frames_;
  Digest digest_;
  std::future<void> writing_;
};

/// `file` is what the frames point into.
void write_log_text(Connection& database, RowId run, const Spool::Log& log, const File& file);

/// A stored log as it is kept, and the whole lines that one such frame holds.
std::vector<std::string> load_frames(Connection& database, RowId run);
void unpack_frame(std::string_view frame, std::string& lines);

/// Reads a range of a stored log's lines, a frame at a time.
class LogText {
 public:
  LogText(RowId run, LineNumber first, LineNumber last) : run_(run), next_(first), last_(last) {}

  /// The next whole lines, empty at the end. They live until the next call.
  std::string_view read(Connection& database);

 private:
  RowId run_;
  LineNumber next_;
  LineNumber last_;
  std::string frame_;
};

}  // namespace faultline
