#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"
#include "faultline/report.h"

namespace faultline {

/// What the uploader says about a log.
struct RunFields {
  std::string project = "default";
  std::string job;
  std::string commit;
  std::string branch;
  /// The number of the pull request. Empty for a run outside any.
  std::optional<std::int64_t> pr;
  /// The trunk commit that the change was tested on. May be empty.
  std::string base;
  std::int64_t attempt = 1;
  std::string platform;
  Outcome outcome = Outcome::unknown;
  std::optional<Time> started_at;
  std::optional<Time> commit_time;
  std::string url;
  std::set<std::string> labels;
  /// The log's file name. It tells the parts of one job apart, but is no part of a run's identity.
  std::string file;
  /// Whether the log came with a pull-request token. The server sets this, and no parameter does.
  bool is_untrusted = false;

  /// Sets a field from a query parameter or a flag. An empty value, which is what an unset CI
  /// variable gives, is no value. Throws Error for an unknown name or a bad value.
  void set(std::string_view name, std::string_view value);

  /// The name and value, as `set` takes them, of each field that has a value.
  std::vector<std::pair<std::string, std::string>> parameters() const;

  /// A string that is equal for two runs only if their fields are, `file` and `is_untrusted` aside.
  std::string identity() const;
};

/// A job's name without its shard. Runs are compared by this key, since tests move between shards.
std::string job_key(std::string_view job);

}  // namespace faultline
