#include "http/server.h"

#include <spdlog/spdlog.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <set>
#include <sstream>

#include "faultline/error.h"
#include "http/api.h"
#include "model/cores.h"

namespace faultline::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using RequestParser = beast::http::request_parser<beast::http::buffer_body>;

constexpr std::chrono::seconds patience(60);  // for any one read or write
constexpr std::uint32_t max_header_bytes = 64 * 1024;
constexpr std::size_t body_buffer_bytes = std::size_t{64} * 1024;
constexpr auto without_throwing = asio::as_tuple(use_awaitable);

/// What all connections share.
struct Context {
  Service& service;
  ServerOptions options;
  /// Apart, so that look-ups never wait behind large logs.
  asio::thread_pool uploads{std::max<std::size_t>(2, usable_cores())};
  asio::thread_pool queries{4};
  /// Connections that are between requests.
  std::set<beast::tcp_stream*> idle;
  bool is_stopping = false;
};

template <typename Work>
awaitable<std::invoke_result_t<Work>> call(Work& work) {
  co_return work();
}

/// One client's connection, request after request.
class Conversation {
 public:
  Conversation(tcp::socket socket, Context& context)
      : stream_(std::move(socket)), context_(context) {}

  static awaitable<void> run(tcp::socket socket, Context& context) {
    Conversation conversation(std::move(socket), context);
    try {
      for (bool goes_on = true; goes_on && !context.is_stopping;) {
        goes_on = co_await conversation.exchange();
      }
    } catch (const std::exception& error) {
      spdlog::debug("connection dropped: {}", error.what());
    }
  }

 private:
  /// True if the connection stays open.
  awaitable<bool> exchange() {
    RequestParser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(context_.options.max_body_bytes);
    stream_.expires_after(patience);
    context_.idle.insert(&stream_);
    const auto [error, size] =
        co_await beast::http::async_read_header(stream_, buffer_, parser, without_throwing);
    context_.idle.erase(&stream_);
    if (error) co_return co_await refuse(problem_with(error));

    const auto& header = parser.get();
    Request request{header.method_string(), header.target(),
                    header[beast::http::field::content_encoding]};
    is_head_ = request.method == "HEAD";
    is_old_ = header.version() < 11;
    std::optional<File> body;
    if (!parser.is_done()) {
      std::optional<Response> refusal = refuse_early(request);
      if (!refusal) refusal = co_await receive_body(parser, body);
      if (refusal) co_return co_await refuse(std::move(*refusal));
      if (body) request.body = body->descriptor();
    }

    auto answer = [&] { return handle(context_.service, request); };
    Response response = co_await asio::co_spawn(body ? context_.uploads : context_.queries,
                                                call(answer), use_awaitable);
    spdlog::info("{} {} {}", request.method, request.target, response.status);
    const bool stays_open = header.keep_alive() && !is_old_ && !context_.is_stopping;
    if (!stays_open) response.headers.emplace_back("Connection", "close");
    co_await send(std::move(response));
    co_return stays_open;
  }

  Response problem_with(const beast::error_code& error) const {
    using Fault = beast::http::error;
    if (error == Fault::body_limit) {
      return problem(413, fmt::format("the body is larger than the limit of {} bytes",
                                      context_.options.max_body_bytes));
    }
    if (error == Fault::header_limit) {
      return problem(
          431, fmt::format("the header is larger than the limit of {} bytes", max_header_bytes));
    }
    const bool is_malformed = error.category() == make_error_code(Fault::bad_method).category() &&
                              error != Fault::end_of_stream && error != Fault::partial_message;
    if (!is_malformed) throw beast::system_error(error);
    return problem(400, "the request is not valid HTTP: " + error.message());
  }

  /// Leaves `body` empty if there are no bytes. Returns a refusal, if the request earns one.
  awaitable<std::optional<Response>> receive_body(RequestParser& parser,
                                                  std::optional<File>& body) {
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      co_await write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    buffer_.reserve(body_buffer_bytes);
    std::string piece(4 * body_buffer_bytes, '\0');
    for (std::uint64_t size = 0; !parser.is_done();) {
      parser.get().body() = {piece.data(), piece.size()};
      stream_.expires_after(patience);
      const auto [error, read] =
          co_await beast::http::async_read_some(stream_, buffer_, parser, without_throwing);
      if (error && error != beast::http::error::need_buffer) co_return problem_with(error);
      const std::string_view filled(piece.data(), piece.size() - parser.get().body().size);
      if (filled.empty()) continue;
      try {
        if (!body) body = File::temporary(context_.service.store().directory());
        body->write_at(std::exchange(size, size + filled.size()), filled);
      } catch (const Error& failure) {
        spdlog::error("{}", failure.what());
        co_return problem(500, failure.what());
      }
    }
    co_return std::nullopt;
  }

  /// Answers a request that has not been read to its end. Closing at once would reset the
  /// connection, and the client could lose the answer.
  awaitable<bool> refuse(Response response) {
    constexpr std::chrono::seconds linger(5);
    spdlog::info("refused a request with {}", response.status);
    response.headers.emplace_back("Connection", "close");
    co_await send(std::move(response));
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    stream_.expires_after(linger);
    std::string ignored(body_buffer_bytes, '\0');
    for (beast::error_code error; !error;) {
      error =
          std::get<0>(co_await stream_.async_read_some(asio::buffer(ignored), without_throwing));
    }
    co_return false;
  }

  awaitable<void> send(Response response) {
    beast::http::response<beast::http::empty_body> head;
    head.result(response.status);
    head.set(beast::http::field::content_type, response.content_type);
    head.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) head.set(name, value);
    if (!response.stream) head.content_length(response.body.size());
    if (response.stream && !is_old_) head.chunked(true);
    std::ostringstream text;
    text << head.base();
    if (!is_head_) text << response.body;  // g++ 12 frees a ?: inside co_await twice
    co_await write(text.str());

    for (bool has_more = response.stream && !is_head_; has_more;) {
      std::string piece =
          co_await asio::co_spawn(context_.queries, call(response.stream), use_awaitable);
      has_more = !piece.empty();
      if (!is_old_) piece = fmt::format("{:x}\r\n{}\r\n", piece.size(), piece);
      co_await write(std::move(piece));
    }
  }

  awaitable<void> write(std::string bytes) {
    stream_.expires_after(patience);
    co_await asio::async_write(stream_, asio::buffer(bytes), use_awaitable);
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  Context& context_;
  bool is_head_ = false;
  bool is_old_ = false;  // HTTP/1.0, which has no chunks
};

tcp::endpoint loopback_endpoint(asio::io_context& io, std::string_view listen) {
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
  if (!endpoint.address().is_loopback()) {
    throw Error(
        Error::Code::invalid,
        "faultline has no access control, so it listens only on loopback, such as 127.0.0.1:8750");
  }
  return endpoint;
}

}  // namespace

class Server::Listener {
 public:
  Listener(Service& service, const ServerOptions& options)
      : acceptor_(io_, loopback_endpoint(io_, options.listen)), context_{service, options} {}

  std::string url() const {
    std::ostringstream text;
    text << "http://" << acceptor_.local_endpoint();
    return text.str();
  }

  void run() {
    signals_.async_wait([this](const beast::error_code& /*error*/, int /*signal*/) {
      spdlog::info("stopping");
      context_.is_stopping = true;
      acceptor_.close();
      signals_.clear();  // so that a second signal ends the process at once
      for (beast::tcp_stream* stream : context_.idle) stream->cancel();
    });
    asio::co_spawn(io_, accept(), asio::detached);
    io_.run();
  }

 private:
  awaitable<void> accept() {
    while (acceptor_.is_open()) {
      auto [error, socket] = co_await acceptor_.async_accept(without_throwing);
      if (!error) {
        std::ignore = socket.set_option(tcp::no_delay(true), error);
        asio::co_spawn(io_, Conversation::run(std::move(socket), context_), asio::detached);
      } else if (acceptor_.is_open()) {
        spdlog::warn("cannot accept a connection: {}", error.message());
        asio::steady_timer pause(io_, std::chrono::milliseconds(100));
        co_await pause.async_wait(use_awaitable);
      }
    }
  }

  asio::io_context io_;
  tcp::acceptor acceptor_;
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  Context context_;
};

Server::Server(Service& service, const ServerOptions& options) try
    : listener_(std::make_unique<Listener>(service, options)) {
} catch (const beast::system_error& error) {
  throw Error(Error::Code::conflict,
              "cannot listen on " + options.listen + ": " + error.code().message());
}

Server::~Server() = default;
std::string Server::url() const { return listener_->url(); }
void Server::run() { listener_->run(); }

}  // namespace faultline::http
