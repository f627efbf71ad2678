#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "cli/api/answers.h"
#include "cli/api/endpoint.h"

namespace faultline::cli {

/// One file that has been uploaded.
struct StoredFile {
  std::string path;
  http::Response answer;
  api::Upload upload;
};

/// Reports uploaded files in order, each once it is on disk. If the endpoint defers its commits, a
/// thread commits and reports four times a second. Any thread may call the methods, which throw
/// what `report` has thrown, or an Error that names the first file that a failed commit has lost.
class StoredFileQueue {
 public:
  using Report = std::function<void(const StoredFile&)>;

  /// `endpoint` must outlive the queue.
  StoredFileQueue(Endpoint& endpoint, bool is_deferred, Report report);

  /// Call it before any later file is stored.
  void add(StoredFile file);
  /// Commits and reports all the files so far.
  void flush();

 private:
  struct Waiting {
    StoredFile file;
    /// The file is on disk once the endpoint has made this many commits.
    std::uint64_t commits_needed;
  };

  void flush_regularly(const std::stop_token& stop);
  void commit_and_report();
  void report_next();

  Endpoint& endpoint_;
  Report report_;
  /// Guards the next two members, and is held while `report_` runs.
  std::mutex mutex_;
  std::deque<Waiting> waiting_;
  /// Once it is set, nothing more is reported.
  std::exception_ptr error_;
  /// It runs only if commits are deferred. It comes last, so that it is joined first.
  std::jthread timer_;
};

}  // namespace faultline::cli
