#pragma once

#include <memory>
#include <string>

#include "cli/args/commands.h"
#include "http/server/message.h"
#include "report/terminal.h"

namespace faultline::cli {

/// The API, whether a server runs it or this process does, so that each command is written once.
class Endpoint {
 public:
  /// By --server or --db. It shows uploads in `progress`, which must outlive it.
  static std::unique_ptr<Endpoint> open(const Options& options, Store::Access access,
                                        Progress& progress);

  Endpoint() = default;
  virtual ~Endpoint() = default;
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;

  /// Throws Error, with the problem's own words, for any answer but success.
  http::Response call(const http::Request& request);

 private:
  virtual http::Response exchange(const http::Request& request) = 0;
};

std::string database_of(const Options& options);

}  // namespace faultline::cli
