#include <fmt/core.h>

#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"

namespace faultline::cli {
namespace {

struct DeliveryListOptions : ApiOptions {
  std::uint64_t limit = default_list_limit;
  bool all = false;
};

Flags delivery_list_flags(DeliveryListOptions& options) {
  return api_flags(options) + limit_flag(options.limit) +
         Flags{{"--all", "", "Pending and finished ones too", &options.all}};
}

struct DeliveryRetryOptions : ApiOptions {
  std::uint64_t delivery = 0;
};

Flags delivery_retry_flags(DeliveryRetryOptions& options) {
  return api_flags(options) + id_argument("DELIVERY", options.delivery);
}

std::string describe_delivery(const api::Delivery& delivery) {
  constexpr std::size_t state_column = 7;
  return fmt::format("{:>5}  {:<7} {}  {} {}\n", delivery.id, delivery.state, delivery.at,
                     delivery.kind, delivery.subject) +
         (delivery.note.empty() ? "" : indented_line(state_column, delivery.note));
}

std::string describe_deliveries(const api::Page<api::Delivery>& deliveries) {
  std::string text;
  for (const api::Delivery& delivery : deliveries.items) text += describe_delivery(delivery);
  return text.empty() ? "None.\n" : text;
}

void run_delivery_list(const DeliveryListOptions& options) {
  const std::string body =
      call_api(options, "GET", "/deliveries",
               {{"state", options.all ? "" : "failed"}, {"limit", std::to_string(options.limit)}});
  print_answer(options, body, describe_deliveries);
}

void run_delivery_retry(const DeliveryRetryOptions& options) {
  const std::string body =
      call_api(options, "POST", fmt::format("/deliveries/{}/retry", options.delivery));
  print_answer(options, body, describe_delivery);
}

}  // namespace

void add_delivery_commands(CommandList& commands) {
  commands.add_group({"delivery", "See the server's work with GitHub and chat", "list"});
  commands.add({"delivery list", "List those that failed", "--all"}, delivery_list_flags,
               run_delivery_list);
  commands.add({"delivery retry", "Queue one that failed again", "12"}, delivery_retry_flags,
               run_delivery_retry);
}

}  // namespace faultline::cli
