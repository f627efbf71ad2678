// The durable queue of work that involves other systems: GitHub and chat webhooks. The code in
// src/outbox does the work.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/db/connection.h"
#include "store/db/page.h"

namespace faultline {

struct Delivery {
  static constexpr std::string_view pending = "pending";
  static constexpr std::string_view done = "done";
  static constexpr std::string_view failed = "failed";

  RowId id = 0;
  /// The kind selects the handler, and the subject says what the delivery is about. Together they
  /// are unique.
  std::string kind;
  std::string subject;
  /// Further input for the handler. It is cleared once the delivery is done.
  std::string payload;
  std::string state{pending};
  /// Rises each time the delivery is queued again, so that an attempt that was already under way
  /// cannot mark the new request as done.
  std::int64_t generation = 0;
  std::int64_t attempts = 0;
  /// When a pending delivery is due, or when any other was done or given up.
  Time at = now();
  /// The result of the last attempt, or its error message.
  std::string note;
};

/// Queues the delivery, unless one with its kind and subject is already pending or done.
void queue_once(Connection& database, const Delivery& delivery);
/// Queues the delivery even if one with its kind and subject is done or under way. If one is
/// pending, the earlier of the two due times is kept.
void queue_again(Connection& database, const Delivery& delivery);
/// Queues a failed delivery again. Throws Error if it has not failed.
void retry_delivery(Connection& database, RowId id);
/// Saves the delivery's state, attempts, time and note, unless it has been queued again since it
/// was loaded.
void save_delivery_attempt(Connection& database, const Delivery& delivery);
/// Deletes the deliveries of this kind that were done before `before`.
void forget_deliveries(Connection& database, std::string_view kind, Time before);

/// Returns the pending delivery of this kind that is due first, even if it is not due yet.
std::optional<Delivery> next_delivery(Connection& database, std::string_view kind);
std::optional<Delivery> find_delivery(Connection& database, std::string_view kind,
                                      std::string_view subject);
/// Throws Error if there is no such delivery.
Delivery load_delivery(Connection& database, RowId id);
/// Returns the deliveries in `state`, newest first. An empty `state` means every state.
Page<Delivery> list_deliveries(Connection& database, const std::string& state,
                               const PageRequest& request);
std::uint64_t count_deliveries(Connection& database, std::string_view state);

}  // namespace faultline
