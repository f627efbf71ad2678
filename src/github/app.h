// Calling GitHub as a GitHub App.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/time.h"
#include "github/api.h"

struct evp_pkey_st;

namespace faultline::github {

/// A GitHub App's identity. Copies share one private key.
class App {
 public:
  /// Returns nothing if both arguments are empty. `id` is the app's id or its client id. Throws
  /// Error if only one is given, or the file does not hold an RSA private key in PEM form.
  static std::optional<App> load(const std::string& id, const std::string& key_file);

  /// Returns a JSON Web Token that proves this identity for the next few minutes.
  std::string sign_web_token() const;

 private:
  App(std::string id, std::shared_ptr<evp_pkey_st> key)
      : id_(std::move(id)), key_(std::move(key)) {}

  std::string id_;
  std::shared_ptr<evp_pkey_st> key_;
};

/// An app's access to one repository. Its functions throw as Api does.
class Installation {
 public:
  Installation(const App& app, const std::string& api_url, std::string repository,
               const Api::OnWait& on_wait, const std::stop_token& stop);

  /// Returns an access token for that repository alone. It is a new one if the last is about to
  /// expire, or `was_refused`.
  const std::string& token(bool was_refused);
  /// Returns the app's name as it is in URLs, such as "my-app".
  const std::string& slug();

 private:
  /// Calls GitHub with the app's own identity.
  Api api_;
  std::string repository_;
  std::string token_;
  Time expiry_;
  std::string slug_;
};

}  // namespace faultline::github
