#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "http/server/route.h"

namespace faultline::http {

/// docs/operating.md describes the limits.
struct ServerOptions {
  /// HOST:PORT. The host must be loopback until a token exists. Port 0 picks a free port.
  std::string listen = "127.0.0.1:8750";
  std::uint64_t max_body_bytes = std::uint64_t{4} << 30U;
  std::uint64_t max_header_bytes = std::uint64_t{64} << 10U;
  std::uint64_t max_connections = 1024;
  std::uint64_t max_uploads = 256;
  /// How long a whole header, or any one read or write, may take.
  std::uint64_t idle_seconds = 60;
  /// The slowest that a body may arrive on average, after its first `idle_seconds`.
  std::uint64_t min_bytes_per_second = 1024;
  /// How long a query may take after its request has arrived, with any wait for a thread.
  std::uint64_t query_seconds = 30;
};

/// Serves the API. One thread does all socket I/O. Routes run, and request bodies are written to
/// disk, on other threads, so a slow client holds none of those and a slow disk holds no socket.
class Server {
 public:
  /// Starts listening. Throws Error if it cannot.
  Server(ServerContext& context, const ServerOptions& options);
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
