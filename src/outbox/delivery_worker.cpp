#include "outbox/delivery_worker.h"

#include <spdlog/spdlog.h>
#include <thread>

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
    DeliveryResult result = handler(delivery, stop);
    delivery.note = std::move(result.note);
    delivery.state = result.again_at ? Delivery::pending : Delivery::done;
    delivery.at = result.again_at.value_or(now());
    if (result.again_at) delivery.attempts = 0;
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
  // Events come in bursts, so after a delivery the queue is watched closely for a while.
  constexpr std::chrono::milliseconds poll_period(25);
  constexpr int polls_after_delivery = 40;
  int polls_left = 0;
  while (!stop.stop_requested()) {
    std::optional<Delivery> delivery = first_due(*service.read(), handlers);
    if (!delivery) {
      if (polls_left == 0) return;
      --polls_left;
      std::this_thread::sleep_for(poll_period);
      continue;
    }
    polls_left = polls_after_delivery;
    attempt(*delivery, handlers.at(delivery->kind), stop);
    const bool went_well = delivery->state == Delivery::done || delivery->attempts == 0;
    if (stop.stop_requested() && !went_well) return;  // being cut off is no attempt
    spdlog::log(went_well ? spdlog::level::info : spdlog::level::warn, "{} {} is {}: {}",
                delivery->kind, delivery->subject, delivery->state, delivery->note);
    service.record_attempt(*delivery);
  }
}

}  // namespace faultline
