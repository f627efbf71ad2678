#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace faultline {

/// Who did something, and when.
struct Stamp {
  std::string author;
  Time at;
};

struct Quarantine {
  std::int64_t id = 0;
  std::string project;
  /// Without parameters, it stands for all its variants.
  std::string test;
  /// `test` is only a class and a method, as PyTorch's issues give it.
  bool in_any_module = false;
  /// In lower case. None means all.
  std::vector<std::string> platforms;
  /// If not 0, the test's other errors are not covered.
  std::uint64_t cluster = 0;
  std::string reason;
  std::string link;
  Stamp made;
  Time expires_at;
  std::optional<Stamp> released;

  /// `key` is from test_key.
  bool covers_test(std::string_view key) const;
  /// Whether one of its platforms is this one, or a word of it: `linux` covers `linux-x86_64`.
  bool covers_platform(std::string_view platform) const;
};

/// From a list such as "Linux, rocm".
std::vector<std::string> parse_platforms(std::string_view list);

}  // namespace faultline
