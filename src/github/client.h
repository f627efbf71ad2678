#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "github/account.h"
#include "github/app.h"
#include "github/repository.h"

namespace faultline::github {

/// All that it takes to call GitHub about one repository: as `app` if there is one, and otherwise
/// with the account's token. Only one thread may use it at a time.
class Client {
 public:
  Client(const Account& account, const std::optional<App>& app, std::string_view repository,
         const Api::OnWait& on_wait, const std::stop_token& stop = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() = default;

  Api& api() { return api_; }
  Repository& repository() { return repository_; }
  /// Returns the user that this client's comments appear under. GitHub is asked once.
  const std::string& login();

 private:
  Api::Credentials credentials(const Account& account);

  std::optional<Installation> installation_;
  Api api_;
  Repository repository_;
  std::string login_;
};

}  // namespace faultline::github
