#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace faultline::http {

/// A request's body, collected in a temporary file. The file is created, written and closed on the
/// threads of a pool, so a slow disk never holds up the thread that does socket I/O.
class SpooledBody {
 public:
  SpooledBody(boost::asio::thread_pool& disk, std::filesystem::path directory)
      : disk_(disk), directory_(std::move(directory)) {}
  /// Closing the file deletes it, which takes a while if it is large.
  // NOLINTNEXTLINE(bugprone-exception-escape): posting throws only if memory has run out
  ~SpooledBody() {
    if (file_) boost::asio::post(disk_, [closed = *std::move(file_)] {});
  }
  SpooledBody(const SpooledBody&) = delete;
  SpooledBody& operator=(const SpooledBody&) = delete;

  /// Keeps the bytes in memory until the next `flush`.
  void append(std::string_view bytes) { pending_ += bytes; }
  /// Whether enough bytes are in memory to be worth a switch of threads.
  bool should_flush() const { return pending_.size() >= flush_bytes; }
  /// Writes the bytes that are in memory. Throws Error if the disk has no room.
  boost::asio::awaitable<void> flush() {
    if (pending_.empty()) co_return;
    co_await boost::asio::co_spawn(disk_, write_pending(), boost::asio::use_awaitable);
  }

  /// The file's descriptor, or -1 if no bytes have been written.
  int descriptor() const { return file_ ? file_->descriptor() : -1; }

 private:
  static constexpr std::size_t flush_bytes = std::size_t{448} * 1024;

  boost::asio::awaitable<void> write_pending() {
    if (!file_) file_ = File::temporary(directory_);
    file_->write_at(written_, pending_);
    written_ += pending_.size();
    pending_.clear();
    co_return;
  }

  boost::asio::thread_pool& disk_;
  std::filesystem::path directory_;
  std::optional<File> file_;
  std::uint64_t written_ = 0;
  std::string pending_;
};

}  // namespace faultline::http
