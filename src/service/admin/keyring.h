#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/token.h"
#include "store/db/store.h"

namespace faultline {

/// The database's tokens, kept in memory so that a request is judged without I/O.
/// Any thread may call.
class Keyring {
 public:
  struct Issued {
    AccessToken token;
    /// It is not kept anywhere.
    std::string secret;
  };

  explicit Keyring(Store& store);

  /// No token has ever been made.
  bool is_empty() const;
  /// Unless it is unknown or revoked.
  std::optional<AccessToken> find(std::string_view secret) const;
  std::vector<AccessToken> list() const;

  /// Throws Error if a token in use has the name.
  Issued create(const std::string& name, const Grant& grant);
  /// By its name or number. Throws Error if no such token is in use.
  AccessToken revoke(std::string_view which);

  /// Makes `secret` an admin token, in place of the last one that was adopted. One that is already
  /// known stays as it is, even if revoked.
  void adopt(std::string_view secret);

 private:
  void change(const std::function<void(Connection&)>& work);

  Store& store_;
  std::mutex changing_;
  mutable std::mutex mutex_;  // only while `tokens_` is read or replaced
  std::vector<AccessToken> tokens_;
};

}  // namespace faultline
