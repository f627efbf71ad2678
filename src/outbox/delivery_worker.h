#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "service/service.h"

namespace faultline {

/// Carries out one delivery and returns a note on how it went. A handler may be called more than
/// once for the same delivery. If it throws an Error with the code `unavailable` or `no_room`, the
/// delivery is retried later; any other exception fails it.
using DeliveryHandler = std::function<std::string(const Delivery&, const std::stop_token&)>;
/// The handler for each Delivery::kind.
using DeliveryHandlers = std::map<std::string_view, DeliveryHandler>;

/// Carries out the deliveries that are due, one at a time, until none is left or a stop is
/// requested.
void deliver_what_is_due(Service& service, const DeliveryHandlers& handlers,
                         const std::stop_token& stop);

}  // namespace faultline
