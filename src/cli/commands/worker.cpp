// The commands that integrations/dask runs: on workers, and as its one link to the database.

#include <fcntl.h>
#include <iostream>
#include <sstream>

#include "cli/api/endpoint.h"
#include "cli/inputs/inputs.h"
#include "faultline/error.h"
#include "service/ingest/bundle.h"
#include "service/ingest/seal.h"
#include "service/recluster/remote_executor.h"

namespace faultline::cli {
namespace {

void add_listed_file(const http::Query& listing, Bundler& bundler) {
  Input{listing.required("file")}.open([&](int descriptor) {
    RunFields fields;
    for (const auto& [name, value] : listing.parameters()) {
      if (name != "source") fields.set(name, value);
    }
    bundler.add(descriptor, fields, listing.text("source"));
  });
}

}  // namespace

void run_worker_seal(const Options& options) { print(seal_of(options.load_rules())); }

void run_worker_files(const Options& options) {
  std::string list;
  for (const Input& input : find_inputs(options.logs)) list += input.path + '\0';
  print(list);
}

/// Each line in is a query: a `file`, its `source` and its run fields.
void run_worker_bundle(const Options& options) {
  const Rules rules = options.load_rules();
  Bundler bundler(rules, options.reading, std::filesystem::temp_directory_path());
  for (std::string line; std::getline(std::cin, line);) {
    try {
      add_listed_file(http::Query("?" + line), bundler);
    } catch (const Error& error) {
      print_error(concat({"skipped ", error.what()}));
    }
  }
  std::move(bundler).finish().write(rules, print);
}

void run_worker_shard(const Options& options) {
  std::ios::sync_with_stdio(false);
  std::ostringstream shard;
  shard << std::cin.rdbuf();
  print(work_on_shard(shard.view(), options.load_rules(), make_sketcher(Backend::automatic)));
}

/// Each line in is `METHOD TARGET`, and then the path of a file if there is a body. Each answer is
/// a line with its length, and then its bytes. It ends, as any command does, at the first error.
void run_worker_relay(const Options& options) {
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
    print(concat({std::to_string(answer.size()), "\n", answer}));
  }
}

}  // namespace faultline::cli
