// The durable queue.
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
  /// The two identify it.
  std::string kind;
  std::string subject;
  std::string payload;
  std::string state{pending};
  std::int64_t generation = 0;
  std::int64_t attempts = 0;
  /// When it is due, or else when it was settled.
  Time at = now();
  /// What came of the last attempt.
  std::string note;
};

/// Queues it unless it is pending or done already.
void queue_once(Connection& database, const Delivery& delivery);
/// Queues it even if it is done or under way. One that is waiting keeps its place.
void queue_again(Connection& database, const Delivery& delivery);
/// Throws Error unless it has failed.
void retry_delivery(Connection& database, RowId id);
/// Saves its state, attempts, time and note, unless it has been queued again since it was loaded.
void settle_delivery(Connection& database, const Delivery& delivery);
/// Those of this kind that were done before then.
void forget_deliveries(Connection& database, std::string_view kind, Time before);

/// The pending one of this kind that is due first.
std::optional<Delivery> next_delivery(Connection& database, std::string_view kind);
std::optional<Delivery> find_delivery(Connection& database, std::string_view kind,
                                      std::string_view subject);
/// Throws Error if there is none.
Delivery load_delivery(Connection& database, RowId id);
/// Newest first. An empty state means all.
Page<Delivery> list_deliveries(Connection& database, const std::string& state,
                               const PageRequest& request);
std::uint64_t count_deliveries(Connection& database, std::string_view state);

}  // namespace faultline
