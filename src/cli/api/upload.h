// Storing logs through the API, which `ingest` and `check` share.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/args/options.h"
#include "http/server/message.h"

namespace faultline::cli {

struct UploadOptions : ApiOptions {
  std::vector<std::string> logs;
  /// The job, commit and other fields of the runs, as given on the command line.
  Parameters run_fields;
  /// Take no run field from the CI system's environment.
  bool ignores_ci = false;
  /// The git checkout from which to store the diffs that the runs lack. Empty for none.
  std::string checkout;
};

/// The run fields, `--no-ci`, `--checkout`, `--retries` and the reading limits. Each command
/// declares its own LOG argument.
Flags upload_flags(UploadOptions& options);

/// Uploads the logs one at a time, and calls `on_stored` with each answer.
void upload_logs(const UploadOptions& options,
                 const std::function<void(const http::Response&)>& on_stored);

}  // namespace faultline::cli
