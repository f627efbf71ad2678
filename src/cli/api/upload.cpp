#include "cli/api/upload.h"

#include <utility>

#include "cli/api/diff_upload.h"
#include "cli/api/endpoint.h"
#include "cli/api/in_turn.h"
#include "cli/args/ci_environment.h"
#include "cli/inputs/inputs.h"
#include "cli/inputs/skipped_files.h"
#include "faultline/error.h"
#include "model/run_fields.h"

namespace faultline::cli {
namespace {

/// Returns or throws only in its turn, so that skipped files are reported in order too.
http::Response post_log(Endpoint& endpoint, const Parameters& parameters, Answers answers,
                        int descriptor, const WaitForTurn& wait_for_turn) try {
  http::Request request{.method = "POST",
                        .target = api_target("/runs", parameters),
                        .body = descriptor,
                        .wait_for_turn = wait_for_turn};
  if (answers == Answers::minimal) request.headers.emplace_back("Prefer", "return=minimal");
  return endpoint.call(request);
} catch (const Error&) {
  wait_for_turn();
  throw;
}

}  // namespace

Flags upload_flags(UploadOptions& options) {
  const auto field = [&](std::string_view flag, std::string_view parameter, std::string_view help,
                         std::string_view alias = {}) {
    return Flag{.name = flag,
                .placeholder = "TEXT",
                .help = help,
                .target = AsParameter{&options.run_fields, parameter},
                .count = Flag::Count::any,
                .alias = alias};
  };
  const Flags flags{
      field("--job", "job", "The CI job's name"),
      field("--commit", "commit", "The commit that was tested"),
      field("--branch", "branch", "Its branch"),
      field("--pr", "pr", "The pull request's number"),
      field("--base", "base", "The commit that the pull request is based on"),
      field("--attempt", "attempt", "1 for the first try, 2 for a re-run [1]"),
      field("--platform", "platform", "Such as linux-x86_64"),
      field("--outcome", "outcome", "failed, passed or cancelled, if the CI system knows"),
      field("--started-at", "started_at", "When the job started, such as 2025-01-31T08:15:00Z",
            "--started_at"),
      field("--commit-time", "commit_time", "When the commit was made", "--commit_time"),
      field("--url", "url", "A link to the job"),
      field("--label", "label", "Any tag, such as toolchain:foss-2023a; may be repeated"),
      {"--no-ci", "", "Take no field from the CI system's environment", &options.ignores_ci},
  };
  return flags + checkout_flag(options.checkout) +
         settings({{"--retries", "N", "How often an upload is tried again [4]",
                    AsCount{&options.retries}}}) +
         reading_limit_flags(options.reading);
}

void upload_logs(const UploadOptions& options, Answers answers,
                 const std::function<void(const StoredFile&)>& on_stored) {
  const Parameters run_fields =
      options.ignores_ci ? options.run_fields : add_fields_from_ci(options.run_fields);
  // The API validates the fields too, but only after a local database has been created.
  RunFields validated;
  for (const auto& [name, value] : run_fields) validated.set(name, value);
  const std::vector<Input> inputs = find_inputs(options.logs);

  Progress progress;
  const auto endpoint = Endpoint::open(options, Store::Access::write, progress);
  // Verdicts and diffs are worked out from what has been committed.
  const bool is_deferred =
      answers == Answers::minimal && options.checkout.empty() && endpoint->defer_commits();
  StoredFileQueue stored(*endpoint, is_deferred, [&](const StoredFile& file) {
    progress.restart();
    print_skipped(file.path, file.upload.skipped);
    on_stored(file);
  });
  const auto store = [&](std::size_t index, const WaitForTurn& wait_for_turn) {
    const Input& input = inputs[index];
    // Reading a pipe or a terminal could go on for ever after an earlier file has failed.
    if (!std::filesystem::is_regular_file(input.path)) wait_for_turn();
    Parameters parameters = run_fields;
    parameters.insert(parameters.end(), {{"project", options.project}, {"file", input.path}});
    input.open([&](int descriptor) {
      http::Response answer = post_log(*endpoint, parameters, answers, descriptor, [&] {
        wait_for_turn();
        progress.show("storing " + input.path);
      });
      const auto upload = api::decode<api::Upload>(answer.body);
      stored.add({input.path, std::move(answer), upload});
      for (const api::Run& run : upload.runs) {
        if (options.checkout.empty() || run.failure_count == 0) continue;
        upload_missing_diffs(*endpoint, options.project, options.checkout, run.id);
      }
    });
  };
  const auto is_small = [&](std::size_t index) {
    constexpr std::uintmax_t max_bytes = 500'000;
    std::error_code unknown;  // the size is then the largest
    return std::filesystem::file_size(inputs[index].path, unknown) <= max_bytes;
  };
  try {
    // A local database parses the next files while it stores one.
    run_in_turn(inputs.size(), is_small, store);
  } catch (const std::exception&) {
    stored.flush();
    throw;
  }
  stored.flush();
}

}  // namespace faultline::cli
