#include "github/client.h"

#include "faultline/error.h"

namespace faultline::github {

Client::Client(const Account& account, const std::optional<App>& app, std::string_view repository,
               const Api::OnWait& on_wait, const std::stop_token& stop)
    : installation_(app ? std::make_optional<Installation>(*app, account.api_url,
                                                           std::string(repository), on_wait, stop)
                        : std::nullopt),
      api_(account.api_url, credentials(account), on_wait, stop),
      repository_(api_, repository) {}

Api::Credentials Client::credentials(const Account& account) {
  if (!installation_) {
    return {[token = account.token](bool /*was_refused*/) { return token; },
            "check FAULTLINE_GITHUB_TOKEN and its permissions"};
  }
  return {[&installation = *installation_](bool was_refused) {
            return installation.token(was_refused);
          },
          "check the GitHub App's permissions"};
}

const std::string& Client::login() try {
  if (login_.empty()) {
    login_ = installation_ ? installation_->slug() + "[bot]"
                           : std::string(text_at(api_.get("/user"), "/login"));
  }
  return login_;
} catch (const Error& error) {
  if (installation_) throw;
  throw Error(error.code(), concat({error.what(), "; an app's token needs --github-login"}));
}

}  // namespace faultline::github
