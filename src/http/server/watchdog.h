#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <memory>

namespace faultline::http {

/// Shuts one direction of a socket unless it is cancelled in time. The other stays open, so a
/// client that was too slow to send can still be told so.
class Watchdog {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using Clock = std::chrono::steady_clock;

  explicit Watchdog(Socket& socket) : state_(std::make_shared<State>(socket)) {}

  void set(Clock::duration timeout, Socket::shutdown_type direction) {
    state_->timer.expires_after(timeout);
    state_->timer.async_wait(
        [weak = std::weak_ptr(state_), direction](boost::system::error_code error) {
          const auto state = weak.lock();
          if (error || !state || state->timer.expiry() > Clock::now()) return;
          state->has_expired = true;
          std::ignore = state->socket.shutdown(direction, error);
        });
  }
  void cancel() { state_->timer.expires_at(Clock::time_point::max()); }
  bool has_expired() const { return state_->has_expired; }

 private:
  struct State {
    explicit State(Socket& watched) : socket(watched), timer(watched.get_executor()) {}
    Socket& socket;
    boost::asio::steady_timer timer;
    bool has_expired = false;
  };
  std::shared_ptr<State> state_;
};

}  // namespace faultline::http
