#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace faultline {

/// What a caller may do.
struct Grant {
  bool read = false;
  bool ingest = false;
  /// It includes the other two.
  bool admin = false;
  /// The only one that it may touch; empty for all.
  std::string project;
  /// Its uploads cannot change the history of trunk.
  bool pull_requests_only = false;

  /// From a list such as "read,ingest". Throws Error for any other word, or none.
  static Grant of_scopes(std::string_view list);
  std::string scopes() const;
};

/// All that is kept of a token.
struct AccessToken {
  std::int64_t id = 0;
  std::string name;
  std::string hash;
  Grant grant;
  Time created_at;
  std::optional<Time> revoked_at;
};

}  // namespace faultline
