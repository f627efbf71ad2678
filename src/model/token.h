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
  /// Whether the caller may administer. An admin may also read and ingest.
  bool admin = false;
  /// The only project that the caller may touch. Empty means all.
  std::string project;
  /// Whether the caller may upload only runs of pull requests, which cannot change trunk's history.
  bool pull_requests_only = false;

  /// The grant for a list such as "read,ingest". Throws Error if the list is empty, or has a word
  /// other than read, ingest and admin.
  static Grant of_scopes(std::string_view list);
  std::string scopes() const;
};

/// What is stored of an access token. The secret itself is kept only as a hash.
struct AccessToken {
  std::int64_t id = 0;
  std::string name;
  std::string hash;
  Grant grant;
  Time created_at;
  std::optional<Time> revoked_at;
};

}  // namespace faultline
