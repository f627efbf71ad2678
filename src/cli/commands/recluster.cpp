#include <fmt/core.h>
#include <chrono>
#include <thread>

#include "base/text.h"
#include "cli/api/endpoint.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

struct ReclusterOptions : ApiOptions {
  std::string backend = "auto";
  bool dry_run = false;
};

Flags recluster_flags(ReclusterOptions& options) {
  return project_flags(options) +
         Flags{{"--backend", "auto|cuda|simd|scalar", "What sketches the lines [auto]",
                &options.backend},
               {"--dry-run", "", "Report what would change, and change nothing", &options.dry_run}};
}

std::string describe_moves(const api::Reclustering::Result& result) {
  constexpr std::size_t max_listed = 10;
  if (result.failures_moved == 0) return "";
  std::string text =
      fmt::format("{} {} to another cluster:\n", counted(result.failures_moved, "failure"),
                  result.dry_run ? "would move" : "moved");
  std::uint64_t unlisted = result.failures_moved;
  for (const api::Reclustering::Move& move : at_most(max_listed, result.moves)) {
    const std::string to =
        move.to.empty() ? "a new cluster" : concat({move.to, "  ", move.to_title});
    text += indented_line(
        2, fmt::format("{} from {} to {}", with_commas(move.failures), move.from, to));
    unlisted -= move.failures;
  }
  if (unlisted > 0) text += indented_line(2, fmt::format("and {} more", with_commas(unlisted)));
  return text;
}

std::string describe_reclustering(const api::Reclustering::Result& result) {
  std::string text;
  if (result.runs_read_again > 0) {
    text +=
        fmt::format("{} from an older parser {} again\n", counted(result.runs_read_again, "run"),
                    result.dry_run ? "would be read" : "read");
  }
  text += fmt::format("{} in {}; {} sketched; backend {}\n",
                      counted(result.signatures, "signature"), counted(result.clusters, "cluster"),
                      counted(result.lines_sketched, "log line"), result.backend);
  text += fmt::format(
      "{}: {} merged, {} created, {} moved, {} signed again, {} changed\n",
      result.dry_run ? "Dry run, nothing saved" : "Saved",
      counted(result.clusters_merged, "cluster"), with_commas(result.clusters_created),
      counted(result.signatures_moved, "signature"),
      counted(result.messages_signed_again, "message"), counted(result.causes_changed, "cause"));
  return text + describe_moves(result);
}

/// Starts a re-clustering, polls until it has ended, and returns the text to print.
std::string recluster_and_wait(const ReclusterOptions& options) {
  constexpr std::chrono::milliseconds first_pause(2);
  // A server logs every request, while asking this process costs next to nothing.
  const std::chrono::milliseconds longest_pause(options.server.empty() ? 20 : 250);
  Progress progress;
  const auto endpoint = Endpoint::open(options, Store::Access::write, progress);
  const Parameters parameters{{"backend", options.backend},
                              {"dry_run", options.dry_run ? "true" : ""}};
  std::string body = endpoint->call({"POST", api_target("/recluster", parameters)}).body;
  for (auto pause = first_pause;; pause = std::min(pause + pause / 2, longest_pause)) {
    const auto status = api::decode<api::Reclustering>(body);
    if (status.result) return options.json ? body : describe_reclustering(*status.result);
    if (!status.is_running) {
      throw Error(Error::Code::internal, "re-clustering did not finish: " + status.detail);
    }
    progress.show(status.detail);
    std::this_thread::sleep_for(pause);
    body = endpoint->call({"GET", api_target("/recluster")}).body;
  }
}

void run_recluster(const ReclusterOptions& options) {
  require_server_or_database(options);
  const std::string result = recluster_and_wait(options);
  if (options.json) return print_json(result);
  print(result);
}

}  // namespace

void add_recluster_command(CommandList& commands) {
  commands.add({"recluster", "Cluster all stored failures afresh", "--db ci.db --dry-run"},
               recluster_flags, run_recluster);
}

}  // namespace faultline::cli
