#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace faultline {

struct RunFields;

/// Who did something, and when.
struct Stamp {
  std::string author;
  Time at;
};

/// A decision to excuse or skip a test for a while.
struct Quarantine {
  std::int64_t id = 0;
  std::string project;
  /// The test's name. A name without parameters covers the test with any parameters.
  std::string test;
  /// Whether `test` is only a class and a method, as PyTorch's issues give it. It then covers
  /// the tests that PyTorch would skip for such an issue.
  bool in_any_module = false;
  /// The platforms that it covers, in lower case. Empty means all.
  std::vector<std::string> platforms;
  /// The only cluster of the test's failures that it covers, or 0 to cover them all.
  std::uint64_t cluster = 0;
  std::string reason;
  std::string link;
  Stamp made;
  Time expires_at;
  /// Who ended the quarantine, and when. Empty if nobody has.
  std::optional<Stamp> released;

  /// Whether it covers the test whose `test_key` is `key`.
  bool covers_test(std::string_view key) const;
  /// Whether one of `platforms` is `platform`, or a word of it: `linux` covers `linux-x86_64`.
  bool covers_platform(std::string_view platform) const;
  /// Whether it covers the run's platform, or one in a `platform:` label. For PyTorch's issues, a
  /// word of the job's name counts too, such as `asan` in "linux-clang15-asan / test".
  bool covers_run(const RunFields& run) const;
};

/// The start of a test's own name, which every quarantine that covers the test shares with it.
std::string_view quarantine_stem(std::string_view key);

/// The platforms in a list such as "Linux, rocm": distinct, sorted and in lower case.
std::vector<std::string> parse_platforms(std::string_view list);

}  // namespace faultline
