#include "outbox/delivery_worker.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"

namespace faultline {
namespace {

/// The pauses between this many attempts add up to about two hours.
constexpr std::int64_t max_attempts = 14;

/// The pause is one second after the first attempt, and doubles after each further one.
std::chrono::seconds pause_after(std::int64_t attempts) {
  return std::chrono::seconds(std::int64_t{1} << (attempts - 1));
}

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
    const bool will_retry = is_retryable && delivery.attempts < max_attempts;
    delivery.note = error.what();
    delivery.state = will_retry ? Delivery::pending : Delivery::failed;
    delivery.at = now();
    if (will_retry) delivery.at += pause_after(delivery.attempts);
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
