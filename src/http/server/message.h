// Requests and responses as plain values, so that routes need no socket.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace faultline::http {

struct Request {
  std::string method;
  /// The path and query, as sent.
  std::string target;
  std::string content_encoding;
  /// A file that holds the body and that the caller owns, or -1 if there is none.
  int body = -1;
  std::vector<std::pair<std::string, std::string>> headers;
  bool is_http_1_0 = false;
  /// Set by a caller in this process that sends several uploads at once. See Service::ingest.
  std::function<void()> wait_for_turn;

  /// The value of the first header with this name, which must be given in lower case.
  std::optional<std::string_view> header(std::string_view name) const;
};

struct Response {
  unsigned status = 200;
  std::string content_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  /// If set, gives the body piece by piece, and an empty piece at its end. It may block. If it
  /// throws, the connection is reset, so that the client cannot take the body for complete.
  std::function<std::string()> stream;
};

/// An error response, as an RFC 9457 problem document.
Response problem(unsigned status, std::string_view detail);
/// The error response for an exception. An error that is the server's own fault is also logged.
Response problem(const std::exception& error);

}  // namespace faultline::http
