// The commands that integrations/dask runs: the steps on its workers, and the relay through which
// it reaches the database.

#include <fcntl.h>
#include <iostream>
#include <sstream>

#include "cli/api/endpoint.h"
#include "cli/commands/commands.h"
#include "cli/inputs/inputs.h"
#include "cli/inputs/skipped_files.h"
#include "faultline/error.h"
#include "http/server/query.h"
#include "service/ingest/bundle.h"
#include "service/ingest/seal.h"
#include "service/recluster/backend.h"
#include "service/recluster/remote_executor.h"

namespace faultline::cli {
namespace {

struct WorkerFilesOptions : CommonOptions {
  std::string folder;
};

Flags worker_files_flags(WorkerFilesOptions& options) {
  return {{"FOLDER", "", "Of logs", &options.folder, Flag::Count::one}};
}

struct WorkerBundleOptions : CommonOptions {
  ReadingLimits reading;
};

Flags worker_bundle_flags(WorkerBundleOptions& options) {
  return reading_limit_flags(options.reading);
}

void add_listed_file(const http::Query& listing, Bundler& bundler) {
  Input{listing.required("file")}.open([&](int descriptor) {
    RunFields fields;
    for (const auto& [name, value] : listing.parameters()) {
      if (name != "source") fields.set(name, value);
    }
    print_skipped(fields.file, bundler.add(descriptor, fields, listing.text("source")));
  });
}

void run_worker_seal(const CommonOptions& options) { print_data(seal_of(options.load_rules())); }

void run_worker_files(const WorkerFilesOptions& options) {
  std::string list;
  for (const Input& input : find_inputs({options.folder})) list += input.path + '\0';
  print_data(list);
}

/// Each line of standard input is a URL query with a `file`, its `source` and its run fields.
void run_worker_bundle(const WorkerBundleOptions& options) {
  const Rules rules = options.load_rules();
  Bundler bundler(rules, options.reading, std::filesystem::temp_directory_path());
  for (std::string line; std::getline(std::cin, line);) {
    try {
      add_listed_file(http::Query("?" + line), bundler);
    } catch (const Error& error) {
      print_error(concat({"skipped ", error.what()}));
    }
  }
  std::move(bundler).finish().write(rules, print_data);
}

void run_worker_shard(const CommonOptions& options) {
  std::ios::sync_with_stdio(false);
  std::ostringstream shard;
  shard << std::cin.rdbuf();
  print_data(run_task(shard.view(), options.load_rules(), make_sketcher(Backend::automatic)));
}

/// Each line of standard input is `METHOD TARGET`, followed by the path of a file if the request
/// has a body. For each, it prints a line with the answer's length and then the answer. It stops at
/// the first error.
void run_worker_relay(const ApiOptions& options) {
  Progress progress;
  const auto endpoint = Endpoint::open(options, Store::Access::write, progress);
  for (std::string line; std::getline(std::cin, line);) {
    std::string_view rest = line;
    http::Request request{std::string(consume_until(rest, " ")),
                          std::string(consume_until(rest, " "))};
    const std::optional<File> body =
        rest.empty() ? std::nullopt : std::optional(File::open(rest, O_RDONLY));
    if (body) request.body = body->descriptor();
    const std::string answer = endpoint->call(request).body;
    print_data(concat({std::to_string(answer.size()), "\n", answer}));
  }
}

}  // namespace

void add_worker_commands(CommandList& commands) {
  commands.add_group({"worker", "The steps that faultline_dask spreads over machines", "seal"});
  commands.add({"worker seal", "Print the version and rules, which must be the writer's",
                "--config faultline.toml"},
               no_flags, run_worker_seal);
  commands.add(
      {"worker files", "List what ingest would take from a folder, each ending in NUL", "logs"},
      worker_files_flags, run_worker_files);
  commands.add({"worker bundle",
                "Parse and compress the files that standard input lists, for the writer to store",
                "<<< 'file=job.log&job=linux' > job.bundle"},
               worker_bundle_flags, run_worker_bundle);
  commands.add(
      {"worker shard", "Do one shard of a re-clustering, from standard input", "< shard > result"},
      no_flags, run_worker_shard);
  commands.add({"worker relay", "Make the API calls that standard input lists", "--db ci.db"},
               api_flags, run_worker_relay);
}

}  // namespace faultline::cli
