#include "http/server/server.h"

#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <sstream>

#include "faultline/error.h"
#include "http/server/session.h"

namespace faultline::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

tcp::endpoint endpoint_for(asio::io_context& io, std::string_view listen,
                           const TokenRegistry& tokens) {
  const std::size_t colon = listen.rfind(':');
  const auto port =
      colon == npos ? std::nullopt : to_number<std::uint16_t>(listen.substr(colon + 1));
  if (!port) {
    throw Error(Error::Code::invalid, concat({"--listen takes HOST:PORT, not '", listen, "'"}));
  }
  std::string_view host = listen.substr(0, colon);
  if (consume(host, "[")) consume_suffix(host, "]");
  if (host.empty() || host == "localhost") host = "127.0.0.1";
  tcp::endpoint endpoint = *tcp::resolver(io).resolve(host, std::to_string(*port)).begin();
  if (!endpoint.address().is_loopback() && tokens.is_empty()) {
    throw Error(
        Error::Code::invalid,
        "with no token, faultline listens only on loopback; run `faultline token create`, or set FAULTLINE_ADMIN_TOKEN");
  }
  return endpoint;
}

/// The usual soft limit, 1024, is less than the connections and their files need.
void allow_all_descriptors() {
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &descriptors);
}

}  // namespace

class Server::Listener {
 public:
  Listener(ServerContext& context, const ServerOptions& options)
      : acceptor_(io_, endpoint_for(io_, options.listen, context.service.tokens())),
        state_{context, options} {}

  std::string url() const {
    std::ostringstream text;
    text << "http://" << acceptor_.local_endpoint();
    return text.str();
  }

  void run() {
    allow_all_descriptors();
    signals_.async_wait([this](boost::system::error_code error, int /*signal*/) {
      spdlog::info("stopping");
      state_.is_stopping = true;
      acceptor_.close();
      signals_.clear();  // so that a second signal ends the process at once
      for (tcp::socket* socket : state_.idle) {
        std::ignore = socket->shutdown(tcp::socket::shutdown_receive, error);
      }
    });
    asio::co_spawn(io_, accept(), asio::detached);
    io_.run();
  }

 private:
  asio::awaitable<void> accept() {
    while (acceptor_.is_open()) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple(asio::use_awaitable));
      if (state_.is_stopping) break;
      if (!error) {
        std::ignore = socket.set_option(tcp::no_delay(true), error);
        asio::co_spawn(io_, run_session(std::move(socket), state_), asio::detached);
      } else {
        spdlog::warn("cannot accept a connection: {}", error.message());
        asio::steady_timer pause(io_, std::chrono::milliseconds(100));
        co_await pause.async_wait(asio::use_awaitable);
      }
    }
  }

  asio::io_context io_;
  tcp::acceptor acceptor_;
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  ServerState state_;
};

Server::Server(ServerContext& context, const ServerOptions& options) try
    : listener_(std::make_unique<Listener>(context, options)) {
} catch (const boost::system::system_error& error) {
  throw Error(Error::Code::conflict,
              "cannot listen on " + options.listen + ": " + error.code().message());
}

Server::~Server() = default;
std::string Server::url() const { return listener_->url(); }
void Server::run() { listener_->run(); }

}  // namespace faultline::http
