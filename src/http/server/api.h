#pragma once

#include <optional>
#include <string>
#include <variant>

#include "http/server/route.h"

namespace faultline::http {

/// A request that has found its route and may go ahead.
struct Admission {
  const Route& route;
  Query query;
  std::string id;
  AccessToken caller;
};

/// Judges a request from the network by its header alone. It does not block.
std::variant<Admission, Response> admit(const Site& site, const Request& request);

/// It may block, and turns every failure into a problem document.
Response answer(Site& site, const Request& request, const Admission& admission,
                Deadline deadline = {});

/// Both at once, for a caller who has opened the database itself and so may do anything.
Response handle(Service& service, const Request& request);

}  // namespace faultline::http
