// Storing logs through the API, which `ingest` and `check` share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/api/stored_file_queue.h"
#include "cli/args/options.h"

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

/// Whether the answer to an upload lists its failures and their verdicts.
enum class Answers : std::uint8_t { minimal, with_verdicts };

/// Stores the logs in order, and calls `on_stored` for each once it is on disk, perhaps on another
/// thread. If one cannot be stored, it throws an Error that names the first that was not reported.
void upload_logs(const UploadOptions& options, Answers answers,
                 const std::function<void(const StoredFile&)>& on_stored);

}  // namespace faultline::cli
