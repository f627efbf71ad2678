#include <fmt/format.h>

#include "cli/api/requests.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_delivery(Json delivery) {
  constexpr std::size_t indent = 7;
  const std::string_view note = text_at(delivery, "/note");
  return fmt::format("{:>5}  {:<7} {}  {} {}\n", count_at(delivery, "id"),
                     text_at(delivery, "/state"), text_at(delivery, "/at"),
                     text_at(delivery, "/kind"), text_at(delivery, "/subject")) +
         (note.empty() ? "" : std::string(indent, ' ') + fit(note, indent) + '\n');
}

std::string describe_deliveries(Json list) {
  std::string text;
  for (const Json delivery : list_at(list, "items")) text += describe_delivery(delivery);
  return text.empty() ? "None.\n" : text;
}

}  // namespace

void run_delivery_list(const Options& options) {
  show(options,
       ask(options, "GET", "/deliveries",
           {{"state", options.all ? "" : "failed"}, {"limit", std::to_string(options.limit)}}),
       describe_deliveries);
}

void run_delivery_retry(const Options& options) {
  show(options, ask(options, "POST", fmt::format("/deliveries/{}/retry", options.number), {}),
       describe_delivery);
}

}  // namespace faultline::cli
