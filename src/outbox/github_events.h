#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "outbox/delivery_worker.h"
#include "outbox/github_options.h"
#include "service/service.h"

namespace faultline {

/// Queues the delivery that a webhook's event calls for. Returns false if the event calls for none.
/// Throws Error if the payload lacks a field that the event must have.
bool accept_github_event(Service& service, std::string_view event, Json payload);

/// What the handlers of GitHub deliveries need.
struct GithubWork {
  Service& service;
  GithubOptions options;
  /// The address at which people reach the dashboard. If it is empty, comments link to the CI job.
  std::string public_url;
  std::uint64_t max_log_bytes;
};

/// Returns the handlers of GitHub deliveries. Each asks GitHub for the present state, so events may
/// arrive twice or out of order. They share state, so one thread must call them all.
DeliveryHandlers github_handlers(const GithubWork& work);

}  // namespace faultline
