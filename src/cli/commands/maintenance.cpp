// The commands that maintain a database: delete, prune, backup and doctor.

#include <fmt/core.h>
#include <filesystem>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "store/admin/maintenance.h"
#include "store/db/store.h"

namespace faultline::cli {
namespace {

struct DeleteOptions : ApiOptions {
  std::uint64_t run = 0;
};

Flags delete_flags(DeleteOptions& options) {
  return project_flags(options) + id_argument("RUN", options.run);
}

std::string describe_deletion(const api::RunId& run) {
  return fmt::format("Run {} is erased.\n", run.id);
}

void run_delete(const DeleteOptions& options) {
  print_answer(options, call_api(options, "DELETE", fmt::format("/runs/{}", options.run)),
               describe_deletion);
}

struct PruneOptions : ApiOptions {
  RetentionOptions retention;
};

Flags prune_flags(PruneOptions& options) {
  return api_flags(options) + retention_flags(options.retention);
}

std::string describe_pruning(const api::Pruning& pruning) {
  return fmt::format("Removed {}; the database holds {}.\n", counted(pruning.runs_removed, "run"),
                     counted(pruning.bytes_left, "byte"));
}

void run_prune(const PruneOptions& options) {
  const auto unless_zero = [](std::uint64_t limit) {
    return limit == 0 ? "" : std::to_string(limit);
  };
  const std::string body = call_api(options, "POST", "/prune",
                                    {{"keep_days", unless_zero(options.retention.keep_days)},
                                     {"keep_bytes", unless_zero(options.retention.keep_bytes)}});
  print_answer(options, body, describe_pruning);
}

struct BackupOptions : DatabaseOptions {
  std::string copy;
};

Flags backup_flags(BackupOptions& options) {
  return database_flag(options) +
         Flags{{"COPY", "", "The file to make", &options.copy, Flag::Count::one}};
}

void run_backup(const BackupOptions& options) {
  require_database(options);
  back_up(options.database_file(), options.copy);
  print(fmt::format("Copied {} to {}: {}.\n", options.database_file(), options.copy,
                    counted(std::filesystem::file_size(options.copy), "byte")));
}

int run_doctor(const DatabaseOptions& options) {
  const std::string database = options.database_file();
  Store store(database, Store::Access::read);
  const Examination result = examine(*store.read());
  if (result.faults.empty()) {
    print(fmt::format("{} is sound: {}.\n", database, counted(result.runs, "run")));
    return exit_success;
  }
  for (const std::string& fault : result.faults) print(fit(fault, 0) + '\n');
  print(database + " is damaged. Keep it, and restore a backup.\n");
  return exit_bad_finding;
}

}  // namespace

void add_maintenance_commands(CommandList& commands) {
  commands.add({"delete", "Erase a run and all that only it said, as for a leaked secret", "812"},
               delete_flags, run_delete);
  commands.add(
      {"prune", "Remove old runs now, keeping daily counts and decisions", "--keep-days 90"},
      prune_flags, run_prune);
  commands.add({"backup", "Copy a database, even while it is served", "--db ci.db ci-monday.db"},
               backup_flags, run_backup);
  commands.add({"doctor", "Check a database; exit 1 if it is damaged", "--db ci.db"}, database_flag,
               run_doctor);
}

}  // namespace faultline::cli
