// Telling a chat channel of a cluster that is new on trunk, or back.
#pragma once

#include <string>

#include "outbox/delivery_worker.h"
#include "service/service.h"

namespace faultline {

/// Call in the transaction that stores the run. It queues a look at one that failed on trunk
/// lately.
void queue_look_for_news(Connection& database, RowId run, const Policy& policy);

/// `webhook_url` takes Slack's JSON. `public_url` is the dashboard's, and may be empty.
DeliveryHandlers notice_handlers(Service& service, std::string webhook_url, std::string public_url);

}  // namespace faultline
