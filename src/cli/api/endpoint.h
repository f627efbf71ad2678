#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cli/args/options.h"
#include "http/server/message.h"
#include "report/terminal.h"
#include "store/db/store.h"

namespace faultline::cli {

/// The API, either on a server or run in this process on a database. Commands cannot tell which, so
/// each is written once.
class Endpoint {
 public:
  /// Uses the server if `options` names one, or else opens the database with `access`. Uploads to a
  /// server are shown in `progress`. Both `options` and `progress` must outlive the endpoint.
  static std::unique_ptr<Endpoint> open(const ApiOptions& options, Store::Access access,
                                        Progress& progress);

  Endpoint() = default;
  virtual ~Endpoint() = default;
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;

  /// Returns a successful answer. For any other, it throws an Error with the API's message.
  http::Response call(const http::Request& request);

  /// See Service::defer_commits. Returns false for a server, which commits each upload.
  virtual bool defer_commits() { return false; }
  virtual void commit_uploads() {}
  virtual std::uint64_t deferred_commits() const { return 0; }
  virtual std::uint64_t commits_for_uploads() const { return 0; }

 private:
  /// Returns the answer, whatever its status.
  virtual http::Response exchange(const http::Request& request) = 0;
};

/// The target of a request for `path`, such as "/runs", below the API's prefix.
std::string api_target(std::string_view path, const Parameters& parameters = {});

}  // namespace faultline::cli
