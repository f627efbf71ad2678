#include <spdlog/spdlog.h>

#include "cli/commands.h"
#include "cli/endpoint.h"
#include "service/daily_schedule.h"

namespace faultline::cli {

void run_serve(const Options& options) {
  spdlog::set_level(spdlog::level::info);
  const auto time_of_day = options.recluster_at.empty()
                               ? std::nullopt
                               : std::optional(parse_time_of_day(options.recluster_at));
  Service service(database_of(options), Store::Access::write, options.load_rules());
  http::Server server(service, options.serving);
  std::optional<DailySchedule> schedule;
  if (time_of_day) schedule.emplace(*time_of_day, [&] { service.recluster_job().start({}); });
  print(concat({"Serving ", database_of(options), " at ", server.url(), "\n"}));
  server.run();
}

}  // namespace faultline::cli
