// The functions of Service that change the queue of deliveries.

#include "service/service.h"

namespace faultline {

void Service::deliver_once(std::span<const Delivery> deliveries) {
  store_.write([&](Connection& database) {
    for (const Delivery& delivery : deliveries) queue_once(database, delivery);
  });
}

void Service::deliver_again(const Delivery& delivery) {
  store_.write([&](Connection& database) { queue_again(database, delivery); });
}

void Service::record_attempt(const Delivery& delivery) {
  store_.write([&](Connection& database) { save_delivery_attempt(database, delivery); });
}

Delivery Service::retry(RowId delivery) {
  Delivery retried;
  store_.write([&](Connection& database) {
    retry_delivery(database, delivery);
    retried = load_delivery(database, delivery);
  });
  return retried;
}

void Service::expire_deliveries(std::initializer_list<std::string_view> kinds, Time time) {
  store_.write([&](Connection& database) {
    for (const std::string_view kind : kinds) forget_deliveries(database, kind, time);
  });
}

}  // namespace faultline
