#pragma once

#include <optional>
#include <string>
#include <variant>

#include "http/server/route.h"

namespace faultline::http {

/// A request that has been matched to a route and authorised, before its body is received.
struct AdmittedRequest {
  const Route& route;
  Query query;
  /// The part of the path that stood for `{}`.
  std::string id;
  AccessToken caller;
};

/// Admits a request from the network by its header alone, or returns the response that refuses
/// it. It does not block.
std::variant<AdmittedRequest, Response> admit(const ServerContext& context, const Request& request);

/// Runs the route's handler, which may block. An exception becomes a problem document.
Response answer(ServerContext& context, const Request& request, const AdmittedRequest& admitted,
                Deadline deadline = {});

/// Admits and answers a request, for a caller who has opened the database itself and so may do
/// anything.
Response handle(Service& service, const Request& request);

}  // namespace faultline::http
