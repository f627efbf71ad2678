#include "store/admin/deliveries.h"

#include "faultline/error.h"

namespace faultline {
namespace {

constexpr std::string_view select_deliveries =
    "SELECT id, kind, subject, payload, state, generation, attempts, at, note FROM deliveries";

std::optional<Delivery> read_delivery(Rows row) {
  if (!row.next()) return std::nullopt;
  return Delivery{row.integer(), row.text(),    row.text(), row.text(), row.text(),
                  row.integer(), row.integer(), row.time(), row.text()};
}

void queue(Connection& database, const Delivery& delivery, std::string_view only_if) {
  constexpr std::string_view sql = R"(
      INSERT INTO deliveries VALUES (NULL, ?1, ?2, ?3, 'pending', 0, 0, ?4, '')
      ON CONFLICT DO UPDATE SET
        payload = ?3, state = 'pending', generation = generation + 1, attempts = 0,
        at = iif(state = 'pending', min(at, ?4), ?4)
      WHERE )";
  database.execute(concat({sql, only_if}),
                   {delivery.kind, delivery.subject, delivery.payload, delivery.at});
}

}  // namespace

void queue_once(Connection& database, const Delivery& delivery) {
  queue(database, delivery, "state = 'failed'");
}
void queue_again(Connection& database, const Delivery& delivery) {
  queue(database, delivery, "true");
}

void retry_delivery(Connection& database, RowId id) {
  Delivery delivery = load_delivery(database, id);
  if (delivery.state != Delivery::failed) {
    throw Error(Error::Code::conflict, "it has not failed: it is " + delivery.state);
  }
  delivery.at = now();
  queue_once(database, delivery);
}

void save_delivery_attempt(Connection& database, const Delivery& delivery) {
  constexpr std::string_view sql = R"(
      UPDATE deliveries
      SET state = ?1, attempts = ?2, at = ?3, note = ?4, payload = iif(?1 = 'done', '', payload)
      WHERE id = ?5 AND generation = ?6)";
  database.execute(sql, {delivery.state, delivery.attempts, delivery.at, delivery.note, delivery.id,
                         delivery.generation});
}

void forget_deliveries(Connection& database, std::string_view kind, Time before) {
  database.execute("DELETE FROM deliveries WHERE state = 'done' AND kind = ? AND at < ?",
                   {kind, before});
}

std::optional<Delivery> next_delivery(Connection& database, std::string_view kind) {
  return read_delivery(database.query(
      concat({select_deliveries, " WHERE state = 'pending' AND kind = ? ORDER BY at, id"}),
      {kind}));
}

std::optional<Delivery> find_delivery(Connection& database, std::string_view kind,
                                      std::string_view subject) {
  return read_delivery(database.query(
      concat({select_deliveries, " WHERE kind = ? AND subject = ?"}), {kind, subject}));
}

Delivery load_delivery(Connection& database, RowId id) {
  auto delivery = read_delivery(database.query(concat({select_deliveries, " WHERE id = ?"}), {id}));
  if (!delivery) throw Error(Error::Code::not_found, "there is no delivery " + std::to_string(id));
  return *std::move(delivery);
}

Page<Delivery> list_deliveries(Connection& database, const std::string& state,
                               const PageRequest& request) {
  Conditions conditions;
  conditions.add_if("state = ?", state);
  if (request.after) conditions.add("id < ?", {request.after->minor});
  PageBuilder<Delivery> page(request);
  for (Rows rows = conditions.query(database, "SELECT id FROM deliveries", "ORDER BY id DESC");
       rows.next();) {
    const RowId id = rows.integer();
    if (!page.offer(load_delivery(database, id), {0, id})) break;
  }
  return page.take();
}

std::uint64_t count_deliveries(Connection& database, std::string_view state) {
  return database.integer("SELECT count(*) FROM deliveries WHERE state = ?", {state}).value();
}

}  // namespace faultline
