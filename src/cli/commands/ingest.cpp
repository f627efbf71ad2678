#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/upload.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "faultline/report.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

Flags ingest_flags(UploadOptions& options) {
  return project_flags(options) + upload_flags(options) +
         Flags{{"LOG", "", "Logs, archives or folders of them; - is standard input", &options.logs,
                Flag::Count::one_or_more}};
}

std::string describe_stored_run(const api::Run& run, bool is_new) {
  std::string text = fmt::format("{}: {} as run {}, {}", fit(run.file, 0),
                                 is_new ? "stored" : "already stored", run.id, run.outcome);
  if (run.failure_count > 0) text += ", " + counted(run.failure_count, "failure");
  text += '\n';
  if (!run.cause_message.empty()) text += indented_line(2, Message{run.cause_message}.title());
  return text;
}

void run_ingest(const UploadOptions& options) {
  constexpr unsigned status_created = 201;
  const Answers answers = options.json ? Answers::with_verdicts : Answers::minimal;
  upload_logs(options, answers, [&](const StoredFile& file) {
    if (options.json) return print_json(file.answer.body);
    for (const api::Run& run : file.upload.runs) {
      print(describe_stored_run(run, file.answer.status == status_created));
    }
  });
}

}  // namespace

void add_ingest_command(CommandList& commands) {
  commands.add({"ingest", "Store logs",
                "--server http://127.0.0.1:8750 --job linux --commit 4f2a9c1 job.log"},
               ingest_flags, run_ingest);
}

}  // namespace faultline::cli
