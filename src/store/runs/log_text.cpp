#include "store/runs/log_text.h"

#include <zstd.h>

#include "base/byte_search.h"
#include "faultline/error.h"

namespace faultline {
namespace {

/// Large enough to compress well, small enough to unpack for one screen of lines.
constexpr std::size_t frame_bytes = std::size_t{512} * 1024;
/// A frame ends with a whole line, so it may exceed `frame_bytes`. This limit keeps a damaged frame
/// from causing a huge allocation.
constexpr std::size_t max_unpacked_bytes = 4 * frame_bytes;
constexpr int compression_level = 1;

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw Error(Error::Code::internal, concat({"zstd: ", ZSTD_getErrorName(result)}));
  }
  return result;
}

/// Removes up to `count` lines from `text` and returns how many there were.
LineNumber skip_lines(std::string_view& text, LineNumber count) {
  if (count >= text.size()) return count_byte(std::exchange(text, text.substr(text.size())), '\n');
  LineNumber skipped = 0;
  for (; skipped < count && !text.empty(); ++skipped) consume_until(text, "\n");
  return skipped;
}

}  // namespace

void Spool::Free::operator()(ZSTD_CCtx_s* context) const { ZSTD_freeCCtx(context); }

Spool::Spool(const std::filesystem::path& directory)
    : file_(File::temporary(directory)), zstd_(ZSTD_createCCtx()) {
  if (!zstd_) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, compression_level));
  checked(ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1));
}

void Spool::append(std::string_view lines) {
  // Growing it step by step would copy most of a small log twice.
  if (pending_.empty()) pending_.reserve(frame_bytes + frame_bytes / 4);
  pending_ += lines;
  if (pending_.size() < frame_bytes) return;
  // Later frames are parsed while this one is compressed.
  constexpr std::size_t max_queued = 4;
  std::string next = queued_.size() == max_queued ? wait_for_oldest() : std::string();
  next.clear();
  QueuedText& queued = queued_.emplace_back();
  queued.lines = std::exchange(pending_, std::move(next));
  queued.writing =
      worker_.post([this, text = std::string_view(queued.lines)] { write_frame(text); });
}

/// Returns the text that has been written, so that its memory can be used again.
std::string Spool::wait_for_oldest() {
  queued_.front().writing.wait();
  QueuedText oldest = std::move(queued_.front());
  queued_.pop_front();
  oldest.writing.get();
  return std::move(oldest.lines);
}

void Spool::write_frame(std::string_view lines) {
  digest_.add(lines);
  compressed_.resize(std::max(compressed_.size(), ZSTD_compressBound(lines.size())));
  const std::size_t size =
      checked(ZSTD_compress2(zstd_.get(), compressed_.data(), compressed_.size(),
                             std::to_address(lines.begin()), lines.size()));
  file_.write_at(file_size_, {compressed_.data(), size});
  frames_.push_back({next_line_, file_size_, size});
  file_size_ += size;
  next_line_ += count_byte(lines, '\n');
}

void Spool::flush() {
  while (!queued_.empty()) wait_for_oldest();
  if (!pending_.empty()) write_frame(pending_);
  pending_.clear();
}

Spool::Log Spool::finish_log() {
  flush();
  next_line_ = 1;
  return {std::exchange(frames_, {}), std::exchange(digest_, {}).hex()};
}

File Spool::take_file() && {
  while (!queued_.empty()) wait_for_oldest();
  return std::move(file_);
}

void write_log_text(Steps& steps, RowId run, const Spool::Log& log, const File& file) {
  for (const Spool::Frame& frame : log.frames) {
    steps.database().execute("INSERT INTO log_frames VALUES (?, ?, ?)",
                             {run, frame.first_line, Blob{file.read_at(frame.offset, frame.size)}});
    steps.pause();
  }
}

std::size_t count_frames(Connection& database, RowId run) {
  return database.integer("SELECT count(*) FROM log_frames WHERE run_id = ?", {run}).value_or(0);
}

std::vector<std::string> load_frames(Connection& database, RowId run) {
  std::vector<std::string> frames;
  for (Rows row = database.query("SELECT data FROM log_frames WHERE run_id = ? ORDER BY first_line",
                                 {run});
       row.next();) {
    frames.push_back(row.text());
  }
  return frames;
}

void unpack_frame(std::string_view frame, std::string& lines) {
  // A new context asks what the processor can do, which is slow in a virtual machine.
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(),
                                                                               ZSTD_freeDCtx);
  if (!zstd) throw std::bad_alloc();
  lines.resize(std::min<std::size_t>(ZSTD_getFrameContentSize(frame.data(), frame.size()),
                                     max_unpacked_bytes));
  lines.resize(checked(
      ZSTD_decompressDCtx(zstd.get(), lines.data(), lines.size(), frame.data(), frame.size())));
  if (!lines.ends_with('\n')) throw Error(Error::Code::internal, "a stored log is damaged");
}

std::string_view LogText::read(Connection& database) {
  if (next_ > last_) return {};
  Rows row = database.query(
      R"(
      SELECT first_line, data
      FROM log_frames
      WHERE run_id = ? AND first_line <= ?
      ORDER BY first_line DESC LIMIT 1)",
      {run_, next_});
  if (!row.next()) return {};
  const auto first_line = static_cast<LineNumber>(row.integer());
  unpack_frame(row.bytes(), frame_);

  std::string_view wanted = frame_;
  skip_lines(wanted, next_ - first_line);
  std::string_view rest = wanted;
  next_ += skip_lines(rest, last_ - next_ + 1);
  return wanted.substr(0, wanted.size() - rest.size());
}

}  // namespace faultline
