#include "outbox/delivery_worker.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"

namespace faultline {
namespace {

/// With pauses that double from a second, they span about two hours.
constexpr std::int64_t max_attempts = 14;

std::optional<Delivery> first_due(Connection& database, const DeliveryHandlers& handlers) {
  std::optional<Delivery> first;
  for (const auto& [kind, handler] : handlers) {
    std::optional<Delivery> next = next_delivery(database, kind);
    if (next && next->at <= now() && (!first || next->at < first->at)) first = std::move(next);
  }
  return first;
}

void attempt(Delivery& delivery, const DeliveryHandler& handler, const std::stop_token& stop) {
  ++delivery.attempts;
  try {
    delivery.note = handler(delivery, stop);
    delivery.state = Delivery::done;
    delivery.at = now();
  } catch (const std::exception& error) {
    const auto* const known = dynamic_cast<const Error*>(&error);
    const bool is_retryable = known != nullptr && (known->code() == Error::Code::unavailable ||
                                                   known->code() == Error::Code::no_room);
    const bool goes_on = is_retryable && delivery.attempts < max_attempts;
    delivery.note = error.what();
    delivery.state = goes_on ? Delivery::pending : Delivery::failed;
    delivery.at =
        now() + std::chrono::seconds(goes_on ? std::int64_t{1} << (delivery.attempts - 1) : 0);
  }
}

}  // namespace

void deliver_what_is_due(Service& service, const DeliveryHandlers& handlers,
                         const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::optional<Delivery> delivery = first_due(*service.read(), handlers);
    if (!delivery) return;
    attempt(*delivery, handlers.at(delivery->kind), stop);
    const bool is_done = delivery->state == Delivery::done;
    if (stop.stop_requested() && !is_done) return;  // being cut off is no attempt
    spdlog::log(is_done ? spdlog::level::info : spdlog::level::warn, "{} {} is {}: {}",
                delivery->kind, delivery->subject, delivery->state, delivery->note);
    service.record_attempt(*delivery);
  }
}

}  // namespace faultline
