#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/thread_pool.hpp>
#include <map>
#include <set>

#include "base/cores.h"
#include "http/server/server.h"

namespace faultline::http {

/// What all connections share. Only the thread that does I/O touches it.
struct ServerState {
  ServerContext& context;
  ServerOptions options;
  static constexpr std::size_t threads_per_pool = 4;
  // Each kind of work has threads of its own, so that it never waits behind a slower kind.
  /// For routes whose body is a log.
  boost::asio::thread_pool uploads{std::max<std::size_t>(2, usable_cores())};
  /// For GET and HEAD.
  boost::asio::thread_pool queries{threads_per_pool};
  /// For the routes that are marked `long_running`.
  boost::asio::thread_pool long_writes{threads_per_pool};
  /// For all other routes, which may wait for the database's writer.
  boost::asio::thread_pool short_writes{threads_per_pool};
  /// For the temporary files that request bodies arrive in.
  boost::asio::thread_pool disk{threads_per_pool};
  /// The connections that are between requests, which are closed at once when the server stops.
  std::set<boost::asio::ip::tcp::socket*> idle;
  std::uint64_t connections = 0;
  /// How many bodies of each kind are arriving or being worked on.
  std::map<Route::Body, std::uint64_t> bodies;
  bool is_stopping = false;
};

/// Answers one client's requests until either side is done.
boost::asio::awaitable<void> run_session(boost::asio::ip::tcp::socket socket, ServerState& state);

}  // namespace faultline::http
