#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "service/service.h"

namespace faultline {

/// Does one delivery and returns a note on how it went. It may be called again for the same one.
/// An Error that is `unavailable` or `no_room` is retried; any other fails the delivery.
using DeliveryHandler = std::function<std::string(const Delivery&, const std::stop_token&)>;
/// By kind.
using DeliveryHandlers = std::map<std::string_view, DeliveryHandler>;

/// Does the deliveries that are due, one at a time, and returns when none is.
void deliver_what_is_due(Service& service, const DeliveryHandlers& handlers,
                         const std::stop_token& stop);

}  // namespace faultline
