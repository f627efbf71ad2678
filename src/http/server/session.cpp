#include "http/server/session.h"

#include <spdlog/spdlog.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>

#include "faultline/error.h"
#include "http/server/api.h"
#include "http/server/spooled_body.h"
#include "http/server/watchdog.h"

namespace faultline::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using RequestParser = beast::http::request_parser<beast::http::buffer_body>;

constexpr std::size_t piece_bytes = std::size_t{64} * 1024;
constexpr std::chrono::seconds max_linger(5);
constexpr auto without_throwing = asio::as_tuple(use_awaitable);

/// Wraps a blocking function, so that co_spawn can run it on a thread pool.
template <typename Work>
awaitable<std::invoke_result_t<Work>> call(Work& work) {
  co_return work();
}

/// Adds one to a counter for as long as it lives, and remembers the count that it made.
class ScopedCount {
 public:
  explicit ScopedCount(std::uint64_t& count) : count_(count), number_(++count) {}
  ~ScopedCount() { --count_; }
  ScopedCount(const ScopedCount&) = delete;
  ScopedCount& operator=(const ScopedCount&) = delete;

  bool is_past(std::uint64_t limit) const { return number_ > limit; }

 private:
  std::uint64_t& count_;
  std::uint64_t number_;
};

Request request_in(const RequestParser::value_type& header) {
  Request request{.method = header.method_string(),
                  .target = header.target(),
                  .content_encoding = header[beast::http::field::content_encoding],
                  .is_http_1_0 = header.version() < 11};
  for (const auto& field : header) request.headers.emplace_back(field.name_string(), field.value());
  return request;
}

class Session {
 public:
  Session(tcp::socket socket, ServerState& state) : socket_(std::move(socket)), state_(state) {}

  /// Receives one request and sends its answer. Returns whether the connection stays open.
  awaitable<bool> exchange() {
    RequestParser parser;
    request_ = {};
    route_ = "none";
    std::optional<Response> response = co_await receive_header(parser);
    const Clock::time_point start = Clock::now();
    if (!response) response = co_await respond(parser);
    record(response->status, Clock::now() - start);

    const bool stays_open = parser.is_done() && parser.keep_alive() && !request_.is_http_1_0 &&
                            !state_.is_stopping && !is_over_connection_limit();
    if (!stays_open) response->headers.emplace_back("Connection", "close");
    co_await send(*std::move(response));
    if (!parser.is_done()) co_await linger();
    co_return stays_open;
  }

 private:
  bool is_over_connection_limit() const {
    return connection_count_.is_past(limits_.max_connections);
  }
  Clock::duration timeout() const {
    // A connection past the limit is kept only long enough to be refused.
    return std::chrono::seconds(is_over_connection_limit() ? 1 : limits_.idle_seconds);
  }

  Response too_many_connections() const {
    return problem(
        503,
        fmt::format("there are more than {} connections, the limit that --max-connections sets",
                    limits_.max_connections));
  }

  /// The response to a read that failed. Throws if the client has gone.
  Response problem_with(const beast::error_code& error, const RequestParser& parser) const {
    using Fault = beast::http::error;
    if (watchdog_.has_expired() && is_over_connection_limit()) return too_many_connections();
    if (watchdog_.has_expired() && parser.got_some()) {
      return problem(
          408, fmt::format("the request stalled for {} seconds, the limit that --idle-seconds sets",
                           limits_.idle_seconds));
    }
    if (error == Fault::body_limit) {
      return problem(
          413, fmt::format("the body is larger than {} bytes, the limit that --max-upload sets",
                           limits_.max_body_bytes));
    }
    if (error == Fault::header_limit) {
      return problem(
          431, fmt::format("the header is larger than {} bytes, the limit that --max-header sets",
                           limits_.max_header_bytes));
    }
    const bool is_malformed = error.category() == make_error_code(Fault::bad_method).category() &&
                              error != Fault::end_of_stream && error != Fault::partial_message;
    if (!is_malformed) throw beast::system_error(error);
    return problem(400, "the request is not valid HTTP: " + error.message());
  }

  /// Returns the response that refuses the request, if its header is bad, late or too large.
  awaitable<std::optional<Response>> receive_header(RequestParser& parser) {
    parser.header_limit(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(limits_.max_header_bytes, UINT32_MAX)));
    parser.body_limit(limits_.max_body_bytes);
    watchdog_.set(timeout(), tcp::socket::shutdown_receive);
    state_.idle.insert(&socket_);
    const auto [error, size] =
        co_await beast::http::async_read_header(socket_, buffer_, parser, without_throwing);
    state_.idle.erase(&socket_);
    if (error) co_return problem_with(error, parser);
    request_ = request_in(parser.get());
    co_return std::nullopt;
  }

  awaitable<Response> respond(RequestParser& parser) {
    auto outcome = admit(state_.context, request_);
    if (auto* const refusal = std::get_if<Response>(&outcome)) co_return std::move(*refusal);
    const AdmittedRequest& admitted = std::get<AdmittedRequest>(outcome);
    const Route& route = admitted.route;
    route_ = concat({route.method, " ", route.path});
    // /healthz and files wait for nothing, so that they are prompt under any load.
    const bool is_instant =
        route.permission == Permission::none && route.body == Route::Body::ignored;
    if (is_instant) co_return answer(state_.context, request_, admitted);
    if (is_over_connection_limit()) co_return too_many_connections();

    const ScopedCount upload(state_.bodies[route.body]);
    if (route.body != Route::Body::ignored && upload.is_past(limits_.max_uploads)) {
      co_return problem(
          429, fmt::format("more than {} uploads are under way, the limit that --max-uploads sets",
                           limits_.max_uploads));
    }
    SpooledBody body(state_.disk, state_.context.service.temporary_directory());
    if (auto refusal = co_await receive_body(parser, route.body, body)) {
      co_return *std::move(refusal);
    }
    request_.body = body.descriptor();

    watchdog_.cancel();
    Deadline deadline;
    if (route.body != Route::Body::log && !route.is_long_running) {
      deadline = Clock::now() + std::chrono::seconds(limits_.query_seconds);
    }
    auto work = [&] { return answer(state_.context, request_, admitted, deadline); };
    co_return co_await asio::co_spawn(pool_for(route), call(work), use_awaitable);
  }

  asio::thread_pool& pool_for(const Route& route) {
    if (route.body == Route::Body::log) return state_.uploads;
    if (route.is_long_running) return state_.long_writes;
    return route.method == "GET" ? state_.queries : state_.short_writes;
  }

  /// Receives the whole body into `body`. Returns the response that refuses the request, if the
  /// body is bad, slow or too large, or the disk is full.
  awaitable<std::optional<Response>> receive_body(RequestParser& parser, Route::Body kind,
                                                  SpooledBody& body) {
    if (parser.is_done()) co_return std::nullopt;
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      co_await write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    buffer_.reserve(piece_bytes);
    std::string piece(piece_bytes, '\0');
    Clock::time_point grace_end = Clock::now() + timeout();
    for (std::uint64_t size = 0; !parser.is_done();) {
      parser.get().body() = {piece.data(), piece.size()};
      watchdog_.set(timeout(), tcp::socket::shutdown_receive);
      const auto [error, read] =
          co_await beast::http::async_read_some(socket_, buffer_, parser, without_throwing);
      if (error && error != beast::http::error::need_buffer) co_return problem_with(error, parser);
      const std::string_view filled(piece.data(), piece.size() - parser.get().body().size);
      size += filled.size();
      state_.context.metrics.count_received(filled.size());
      if (Clock::now() > grace_end + std::chrono::seconds(size / limits_.min_bytes_per_second)) {
        co_return problem(
            408,
            fmt::format("the body is slower than {} bytes a second, the limit that --min-rate sets",
                        limits_.min_bytes_per_second));
      }
      if (kind != Route::Body::log && size > Route::max_document_bytes) {
        co_return problem(413, Route::document_too_large);
      }
      if (kind != Route::Body::ignored) body.append(filled);
      if (!body.should_flush() && !parser.is_done()) continue;
      // Time spent waiting for the disk does not count against the client.
      watchdog_.cancel();
      const Clock::time_point flush_start = Clock::now();
      try {
        co_await body.flush();
      } catch (const Error& failure) {
        co_return problem(failure);
      }
      grace_end += Clock::now() - flush_start;
    }
    co_return std::nullopt;
  }

  /// Only the route is logged, since a client may have put a token anywhere in its URL.
  void record(unsigned status, std::chrono::duration<double> time) const {
    Metrics& metrics = state_.context.metrics;
    metrics.count_request(route_, status, time);
    metrics.set("faultline_connections", "Open connections", state_.connections);
    metrics.set("faultline_uploads", "Logs that are arriving or being stored",
                state_.bodies[Route::Body::log]);
    if (route_ != "GET /healthz") {
      spdlog::info("{} {} {:.0f} ms", route_, status, time.count() * 1000);
    }
  }

  awaitable<void> send(Response response) {
    const bool is_chunked = response.stream && !request_.is_http_1_0;
    const bool has_body = request_.method != "HEAD";
    beast::http::response<beast::http::empty_body> head;
    head.result(response.status);
    head.set(beast::http::field::content_type, response.content_type);
    head.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, text] : response.headers) head.set(name, text);
    if (!response.stream) head.content_length(response.body.size());
    if (is_chunked) head.chunked(true);
    std::ostringstream text;
    text << head.base();
    // The start of the body shares a packet with the header, and the rest is not copied.
    std::string_view body;
    if (has_body) body = response.body;
    const std::string_view start = body.substr(0, piece_bytes);
    text << start;
    co_await write(text.view());
    co_await write(body.substr(start.size()));
    if (response.stream && has_body) co_await send_stream(response.stream, is_chunked);
  }

  awaitable<void> send_stream(std::function<std::string()>& stream, bool is_chunked) {
    for (bool has_more = true; has_more;) {
      std::string piece;
      try {
        piece = co_await asio::co_spawn(state_.queries, call(stream), use_awaitable);
      } catch (const std::exception& error) {
        spdlog::warn("{} was cut short: {}", route_, error.what());
        reset_connection();
        throw;
      }
      has_more = !piece.empty();
      if (is_chunked) piece = fmt::format("{:x}\r\n{}\r\n", piece.size(), piece);
      co_await write(piece);
    }
  }

  /// In HTTP/1.0, which proxies often speak, an orderly close would mark the body as complete.
  void reset_connection() {
    socket_.set_option(tcp::socket::linger(true, 0));
    socket_.close();
  }

  /// `bytes` must live until the write has ended.
  awaitable<void> write(std::string_view bytes) {
    for (std::size_t sent = 0; sent < bytes.size(); sent += piece_bytes) {
      watchdog_.set(timeout(), tcp::socket::shutdown_both);
      co_await asio::async_write(socket_, asio::buffer(asio::buffer(bytes) + sent, piece_bytes),
                                 use_awaitable);
    }
    watchdog_.cancel();
  }

  /// Closing with a request unread would reset the connection, and the client could lose the
  /// answer.
  awaitable<void> linger() {
    const Clock::duration longest = std::min<Clock::duration>(timeout(), max_linger);
    socket_.shutdown(tcp::socket::shutdown_send);
    watchdog_.set(longest, tcp::socket::shutdown_both);
    std::string ignored(piece_bytes, '\0');
    for (beast::error_code error; !error && !watchdog_.has_expired();) {
      error =
          std::get<0>(co_await socket_.async_read_some(asio::buffer(ignored), without_throwing));
    }
  }

  tcp::socket socket_;
  ServerState& state_;
  const ServerOptions& limits_ = state_.options;
  ScopedCount connection_count_{state_.connections};
  Watchdog watchdog_{socket_};
  beast::flat_buffer buffer_;
  Request request_;
  std::string route_;
};

}  // namespace

awaitable<void> run_session(tcp::socket socket, ServerState& state) {
  Session session(std::move(socket), state);
  try {
    for (bool goes_on = true; goes_on;) {
      goes_on = co_await session.exchange();
      goes_on = goes_on && !state.is_stopping;
    }
  } catch (const std::exception& error) {
    spdlog::debug("connection dropped: {}", error.what());
  }
}

}  // namespace faultline::http
