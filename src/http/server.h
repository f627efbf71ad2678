#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "service/service.h"

namespace faultline::http {

struct ServerOptions {
  /// HOST:PORT, on loopback. Port 0 picks a free one.
  std::string listen = "127.0.0.1:8750";
  std::uint64_t max_body_bytes = std::uint64_t{4} << 30U;
};

/// Serves the API. One thread does all socket I/O and streams request bodies to disk; routes run
/// on other threads, so a slow client holds none of those.
class Server {
 public:
  /// Starts listening. Throws Error if it cannot.
  Server(Service& service, const ServerOptions& options);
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
