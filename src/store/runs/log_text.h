// The text of logs. A log is stored as zstd frames of whole lines, each of which can be
// decompressed alone.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/worker_thread.h"
#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/db/digest.h"
#include "store/db/steps.h"

struct ZSTD_CCtx_s;

namespace faultline {

/// Compresses the logs of one upload into a temporary file, so that this work is done before any
/// transaction opens.
class Spool {
 public:
  /// Where one compressed frame lies in the temporary file.
  struct Frame {
    LineNumber first_line;
    std::uint64_t offset;
    std::size_t size;
  };

  struct Log {
    std::vector<Frame> frames;
    /// The Digest of the uncompressed text.
    std::string digest;
  };

  explicit Spool(const std::filesystem::path& directory);

  /// Adds whole lines to the current log.
  void append(std::string_view lines);
  /// Compresses the lines so far, which `finish_log` would otherwise have to do.
  void flush();
  /// Ends the current log and starts the next.
  Log finish_log();

  /// Returns the file that the frames are in. A log that was not finished is dropped.
  File take_file() &&;

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  /// The text of a frame that `worker_` has been given.
  struct QueuedText {
    std::string lines;
    std::future<void> writing;
  };

  std::string wait_for_oldest();
  void write_frame(std::string_view lines);

  /// The lines that are being collected for the next frame.
  std::string pending_;
  std::deque<QueuedText> queued_;
  // Unless `queued_` is empty, `worker_` owns the members below.
  File file_;
  std::uint64_t file_size_ = 0;
  std::unique_ptr<ZSTD_CCtx_s, Free> zstd_;
  std::string compressed_;
  LineNumber next_line_ = 1;
  std::vector<Frame> frames_;
  Digest digest_;
  /// It comes last, so that it is joined first.
  WorkerThread worker_;
};

/// Copies a log's frames from `file`, which is the Spool's, into the database.
void write_log_text(Steps& steps, RowId run, const Spool::Log& log, const File& file);

/// Returns how many frames a stored log has. Each but the last holds about 512 KB of text.
std::size_t count_frames(Connection& database, RowId run);
/// Returns a stored log's frames in order, still compressed.
std::vector<std::string> load_frames(Connection& database, RowId run);
/// Replaces `lines` with the decompressed text of `frame`. Throws Error unless that is one or more
/// whole lines.
void unpack_frame(std::string_view frame, std::string& lines);

/// Reads a range of a stored log's lines, a frame at a time.
class LogText {
 public:
  LogText(RowId run, LineNumber first, LineNumber last) : run_(run), next_(first), last_(last) {}

  /// Returns the next whole lines, or an empty view at the end. The view is valid until the next
  /// call.
  std::string_view read(Connection& database);

 private:
  RowId run_;
  LineNumber next_;
  LineNumber last_;
  std::string frame_;
};

}  // namespace faultline
