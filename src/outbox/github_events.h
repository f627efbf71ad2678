#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "outbox/delivery_worker.h"
#include "outbox/github_options.h"
#include "service/service.h"

namespace faultline {

/// Queues the work that a webhook's event calls for, durably, and returns whether there is any.
/// Throws Error if the payload lacks what that event must have.
bool accept_github_event(Service& service, std::string_view event, Json payload);

struct GithubWork {
  Service& service;
  GithubOptions options;
  /// Where people reach the dashboard; may be empty.
  std::string public_url;
  std::uint64_t max_log_bytes;
};

/// Each asks GitHub how things stand now, so neither order nor repetition of events matters.
DeliveryHandlers github_handlers(const GithubWork& work);

}  // namespace faultline
