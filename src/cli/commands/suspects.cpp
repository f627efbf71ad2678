#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/diff_upload.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "model/git_names.h"

namespace faultline::cli {
namespace {

struct SuspectsOptions : ApiOptions {
  std::string cluster;
  std::string checkout;
  std::string build;
  std::string binary;
};

Flags suspects_flags(SuspectsOptions& options) {
  return project_flags(options) + checkout_flag(options.checkout) +
         Flags{{"--build", "COMMAND", "For the bisect line: what builds a commit", &options.build},
               {"--binary", "PATH", "For the bisect line: the test program", &options.binary},
               {"CLUSTER", "", "Its id, or that of a problem", &options.cluster, Flag::Count::one}};
}

std::string describe_suspects(const api::Suspects& answer) {
  std::string text;
  if (!answer.first_bad.empty()) {
    text =
        fmt::format("Last good {}, first bad {}{}\n\n", short_commit(answer.last_good),
                    short_commit(answer.first_bad),
                    answer.commit_count == 0 ? "" : ": " + counted(answer.commit_count, "commit"));
  }
  for (const api::Suspects::Suspect& suspect : answer.suspects) {
    std::string heading = concat({short_commit(suspect.commit), "  ", suspect.subject});
    if (!suspect.author.empty()) heading += " (" + suspect.author + ")";
    text += styled(Style::bold, fit(heading, 0)) + '\n';
    for (const std::string& sentence : suspect.evidence) text += indented_line(2, sentence);
  }
  if (!answer.suspects.empty() && answer.commit_count > 1) {
    text += concat({"\nThis is a guess from what changed. The cause may be any of the ",
                    counted(answer.commit_count, "commit"), ".\n"});
  }
  if (!answer.why_none.empty()) text += answer.why_none + '\n';
  // These are not cut to the terminal's width, since they are there to be copied.
  for (const std::string& line : {answer.compare_url, answer.bisect, answer.why_no_bisect}) {
    if (!line.empty()) text += concat({"\n", line, "\n"});
  }
  return text;
}

void run_suspects(const SuspectsOptions& options) {
  const auto ask = [&] {
    return call_api(options, "GET", cluster_path(options.cluster) + "/suspects",
                    {{"build", options.build}, {"binary", options.binary}});
  };
  std::string body = ask();
  const auto answer = api::decode<api::Suspects>(body);
  if (!options.checkout.empty() && !answer.first_bad.empty() && answer.commit_count == 0) {
    Progress progress;
    upload_diffs(*Endpoint::open(options, Store::Access::write, progress), answer.project,
                 options.checkout, {answer.last_good, answer.first_bad});
    body = ask();
  }
  print_answer(options, body, describe_suspects);
}

}  // namespace

void add_suspects_command(CommandList& commands) {
  commands.add({"suspects", "Rank the commits that may have broken trunk with a cluster",
                "--checkout . c41d09be4d24f2a9"},
               suspects_flags, run_suspects);
}

}  // namespace faultline::cli
