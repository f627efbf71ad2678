#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "service/service.h"

namespace faultline {

/// What came of a delivery that met no error.
struct DeliveryResult {
  // NOLINTNEXTLINE(google-explicit-constructor): most handlers have only a note to return.
  DeliveryResult(std::string text, std::optional<Time> time = std::nullopt)
      : note(std::move(text)), again_at(time) {}

  std::string note;
  /// If set, the delivery stays pending until then, with all its attempts left.
  std::optional<Time> again_at;
};

/// Carries out one delivery. A handler may be called more than
/// once for the same delivery. If it throws an Error with the code `unavailable` or `no_room`, the
/// delivery is retried later; any other exception fails it.
using DeliveryHandler = std::function<DeliveryResult(const Delivery&, const std::stop_token&)>;
/// The handler for each Delivery::kind.
using DeliveryHandlers = std::map<std::string_view, DeliveryHandler>;

/// Carries out the deliveries that are due, one at a time, until none has been due for a second
/// or a stop is requested. Returns at once if none is due.
void deliver_what_is_due(Service& service, const DeliveryHandlers& handlers,
                         const std::stop_token& stop);

}  // namespace faultline
