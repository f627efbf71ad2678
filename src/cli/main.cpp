#include <csignal>

#include "base/text.h"
#include "cli/args/command_line.h"
#include "cli/commands/commands.h"
#include "cli/commands/server_log.h"
#include "report/terminal.h"
#include "service/recluster/backend.h"

int main(int argc, char** argv) {
  using namespace faultline;
  try {
    // A write past the limit on file size then fails as on a full disk, rather than killing us.
    std::signal(SIGXFSZ, SIG_IGN);
    cli::disable_server_log();
    return cli::run_command_line(
        argc, argv, cli::all_commands(),
        concat({"faultline " FAULTLINE_VERSION "\nback ends: ", built_in_backends()}));
  } catch (const std::exception& error) {
    print_error(error.what());
    return cli::exit_error;
  }
}
