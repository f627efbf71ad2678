// A notice is a chat message about a cluster that is new on trunk, or has come back.
#pragma once

#include <string>

#include "outbox/delivery_worker.h"
#include "outbox/notice_routes.h"
#include "service/service.h"

namespace faultline {

/// If the run failed on trunk within the last day, queues a delivery that checks whether it calls
/// for notices. Call this in the transaction that stores the run.
void queue_notice_check(Connection& database, RowId run, const Policy& policy);

/// Returns the handlers that check runs and send notices. The webhooks must accept Slack's JSON.
/// `public_url` is the dashboard's address; if it is empty, notices have no links.
DeliveryHandlers notice_handlers(Service& service, NoticeRoutes routes, std::string public_url);

}  // namespace faultline
