// The commands that look after a database: delete, prune, backup and doctor.

#include <fmt/format.h>

#include "cli/api/endpoint.h"
#include "cli/api/requests.h"
#include "report/terminal.h"
#include "store/admin/maintenance.h"

namespace faultline::cli {

void run_delete(const Options& options) {
  show(options, ask(options, "DELETE", "/runs/" + std::to_string(options.number), {}),
       [](Json run) { return fmt::format("Run {} is erased.\n", count_at(run, "id")); });
}

void run_prune(const Options& options) {
  const auto given = [](std::uint64_t limit) { return limit == 0 ? "" : std::to_string(limit); };
  show(options,
       ask(options, "POST", "/prune",
           {{"keep_days", given(options.keep_days)}, {"keep_bytes", given(options.keep_bytes)}}),
       [](Json result) {
         return fmt::format("Removed {}; the database holds {}.\n",
                            counted(count_at(result, "runs_removed"), "run"),
                            counted(count_at(result, "bytes"), "byte"));
       });
}

void run_backup(const Options& options) {
  require_database(options);
  back_up(database_of(options), options.subject);
  print(fmt::format("Copied {} to {}: {}.\n", database_of(options), options.subject,
                    counted(std::filesystem::file_size(options.subject), "byte")));
}

int run_doctor(const Options& options) {
  Store store(database_of(options), Store::Access::read);
  const Examination result = examine(*store.read());
  if (result.faults.empty()) {
    print(fmt::format("{} is sound: {}.\n", database_of(options), counted(result.runs, "run")));
    return 0;
  }
  for (const std::string& fault : result.faults) print(fit(fault, 0) + '\n');
  print(database_of(options) + " is damaged. Keep it, and restore a backup.\n");
  return 1;
}

}  // namespace faultline::cli
