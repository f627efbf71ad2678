#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "http/server/route.h"

namespace faultline::http {

/// docs/operating.md describes the limits.
struct ServerOptions {
  /// HOST:PORT; on loopback, until there is a token. Port 0 picks a free one.
  std::string listen = "127.0.0.1:8750";
  std::uint64_t max_body_bytes = std::uint64_t{4} << 30U;
  std::uint64_t max_header_bytes = std::uint64_t{64} << 10U;
  std::uint64_t max_connections = 1024;
  std::uint64_t max_uploads = 256;
  /// For a whole header, and for any one read or write.
  std::uint64_t idle_seconds = 60;
  /// On average over a body, once `idle_seconds` have passed.
  std::uint64_t min_bytes_per_second = 1024;
  /// From when a request has arrived, so waiting for a thread counts too.
  std::uint64_t query_seconds = 30;
};

/// Serves the API. One thread does all socket I/O and streams request bodies to disk; routes run
/// on other threads, so a slow client holds none of those.
class Server {
 public:
  /// Starts listening. Throws Error if it cannot.
  Server(Site& site, const ServerOptions& options);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Such as "http://127.0.0.1:8750".
  std::string url() const;

  /// Serves until SIGINT or SIGTERM, then finishes the requests that it has begun.
  void run();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace faultline::http
