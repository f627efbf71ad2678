#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "cli/args/command_line.h"
#include "cli/commands/commands.h"
#include "cli/commands/server_log.h"
#include "report/terminal.h"
#include "service/recluster/backend.h"

namespace faultline::cli {
namespace {

int run_program(int argc, char** argv) try {
  // A write past the limit on file size then fails as on a full disk, rather than killing us.
  std::signal(SIGXFSZ, SIG_IGN);
  disable_server_log();
  return run_command_line(
      argc, argv, all_commands(),
      concat({"faultline " FAULTLINE_VERSION "\nback ends: ", built_in_backends()}));
} catch (const std::exception& error) {
  print_error(error.what());
  return exit_error;
}

}  // namespace
}  // namespace faultline::cli

int main(int argc, char** argv) {
  const int status = faultline::cli::run_program(argc, argv);
#ifdef NDEBUG
  // Static objects hold only memory, and freeing the compiled patterns would slow a short run. A
  // debug build returns, since the sanitizers report at a normal exit.
  static_cast<void>(std::fflush(nullptr));
  std::quick_exit(status);
#else
  return status;
#endif
}
