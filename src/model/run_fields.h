#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "faultline/report.h"
#include "model/time.h"

namespace faultline {

/// What the uploader says about a log.
struct RunFields {
  std::string project = "default";
  std::string job;
  std::string commit;
  std::string branch;
  std::optional<std::int64_t> pr;
  std::string base;
  std::int64_t attempt = 1;
  std::string platform;
  Outcome outcome = Outcome::unknown;
  std::optional<Time> started_at;
  std::optional<Time> commit_time;
  std::string url;
  std::set<std::string> labels;
  /// Only for display: it is no part of the run's identity.
  std::string file;

  /// Sets a field from a query parameter or a flag. An empty value, which is what an unset CI
  /// variable gives, is no value. Throws Error for an unknown name or a bad value.
  void set(std::string_view name, std::string_view value);

  /// What `set` takes, for each field that has a value.
  std::vector<std::pair<std::string, std::string>> parameters() const;

  /// Differs for any two that differ, `file` aside.
  std::string identity() const;
};

/// What runs of a job are compared by: its name without the shard, since tests move between them.
std::string job_key(std::string_view job);

/// The spelling of a test's name that pytest, JUnit XML and unittest share.
std::string test_key(std::string_view name);

/// A test's name without its parameters: those of pytest's `test[x]` or GoogleTest's
/// `Suite.Test/0`.
std::string_view test_family(std::string_view name);

/// The last component of a key, with its parameters.
std::string_view test_leaf(std::string_view key);

}  // namespace faultline
