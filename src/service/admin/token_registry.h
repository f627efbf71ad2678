#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/token.h"
#include "store/db/store.h"

namespace faultline {

/// The database's tokens, kept in memory so that a request is authorised without I/O.
/// Any thread may call.
class TokenRegistry {
 public:
  struct Issued {
    AccessToken token;
    /// What the token's holder sends. Only its hash is stored, so it cannot be shown again.
    std::string secret;
  };

  explicit TokenRegistry(Store& store);

  /// Whether no token has ever been made. Revoked tokens count as made.
  bool is_empty() const;
  /// The token with this secret; absent if it is unknown or revoked.
  std::optional<AccessToken> find(std::string_view secret) const;
  std::vector<AccessToken> list() const;

  /// Makes a token, with a numbered name if `name` is empty. Throws Error if a token in use has the
  /// name, or the grant is both an admin's and only for pull requests.
  Issued create(std::string name, const Grant& grant);
  /// Throws Error if no token in use has that name or id.
  AccessToken revoke(std::string_view name_or_id);

  /// Makes `secret` the token named FAULTLINE_ADMIN_TOKEN, and revokes the last one of that name.
  /// A secret that is already known stays as it is, even if it is revoked.
  void set_admin_token(std::string_view secret);

 private:
  void change(const std::function<void(Connection&)>& work);

  Store& store_;
  /// Held for a whole change, so that `tokens_` is replaced in the order of the writes.
  std::mutex change_mutex_;
  /// Guards `tokens_`. It is never held during I/O.
  mutable std::mutex mutex_;
  std::vector<AccessToken> tokens_;
};

}  // namespace faultline
