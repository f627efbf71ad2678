#include "github/app.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <vector>

#include "base/file.h"
#include "base/libcrypto.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline::github {
namespace {

using Octets = std::vector<unsigned char>;

Octets octets_of(std::string_view text) { return {text.begin(), text.end()}; }

/// Base64 with the alphabet for URLs and no padding, as RFC 7515 has it.
std::string to_base64url(const Octets& octets) {
  Octets encoded((octets.size() + 2) / 3 * 4 + 1);
  const int size =
      libcrypto().evp_encodeblock(encoded.data(), octets.data(), static_cast<int>(octets.size()));
  std::string text(encoded.begin(), encoded.begin() + size);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::shared_ptr<EVP_PKEY> read_rsa_key(const std::string& path) {
  constexpr std::uint64_t max_key_bytes = 65'536;
  const File file = File::open(path, O_RDONLY);
  const std::string pem = file.read_at(0, std::min(file.size(), max_key_bytes));
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      libcrypto().bio_new_mem_buf(pem.data(), static_cast<int>(pem.size())), libcrypto().bio_free);
  // Without this, OpenSSL would ask at the terminal for the password of an encrypted key.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  std::shared_ptr<EVP_PKEY> key(
      libcrypto().pem_read_bio_privatekey(input.get(), nullptr, no_password, nullptr),
      libcrypto().evp_pkey_free);
  if (!key || libcrypto().evp_pkey_get_base_id(key.get()) != EVP_PKEY_RSA) {
    throw Error(Error::Code::invalid,
                path + " is not an RSA private key in PEM form, with no password, as GitHub gives");
  }
  return key;
}

Octets sign_rs256(EVP_PKEY& key, const Octets& message) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      libcrypto().evp_md_ctx_new(), libcrypto().evp_md_ctx_free);
  Octets signature(libcrypto().evp_pkey_get_size(&key));
  std::size_t size = signature.size();
  if (!context ||
      libcrypto().evp_digestsigninit(context.get(), nullptr, libcrypto().evp_sha256(), nullptr,
                                     &key) != 1 ||
      libcrypto().evp_digestsign(context.get(), signature.data(), &size, message.data(),
                                 message.size()) != 1) {
    throw Error(Error::Code::internal, "OpenSSL could not sign with the app's key");
  }
  return signature;
}

}  // namespace

std::optional<App> App::load(const std::string& id, const std::string& key_file) {
  if (id.empty() && key_file.empty()) return std::nullopt;
  if (id.empty() || key_file.empty()) {
    throw Error(Error::Code::invalid,
                "a GitHub App needs both --github-app-id and --github-app-key");
  }
  return App(std::string(trim_space(id)), read_rsa_key(key_file));
}

std::string App::sign_web_token() const {
  // GitHub refuses a token from its future, or one that lasts more than ten minutes from its
  // present. These times allow for clocks that are a minute apart.
  constexpr std::chrono::minutes backdating(1);
  constexpr std::chrono::minutes lifetime(9);
  const auto time = now().time_since_epoch();
  boost::json::object claims{
      {"iat", (time - backdating).count()}, {"exp", (time + lifetime).count()}, {"iss", id_}};
  if (const auto number = to_number<std::int64_t>(id_)) claims["iss"] = *number;
  const std::string message =
      concat({to_base64url(octets_of(R"({"alg":"RS256","typ":"JWT"})")), ".",
              to_base64url(octets_of(boost::json::serialize(claims)))});
  return concat({message, ".", to_base64url(sign_rs256(*key_, octets_of(message)))});
}

Installation::Installation(const App& app, const std::string& api_url, std::string repository,
                           const Api::OnWait& on_wait, const std::stop_token& stop)
    : api_(api_url,
           {[app](bool /*was_refused*/) { return app.sign_web_token(); },
            "check --github-app-id, --github-app-key and this machine's clock"},
           on_wait, stop),
      repository_(std::move(repository)) {}

const std::string& Installation::token(bool was_refused) {
  constexpr std::chrono::minutes renewal_margin(5);
  if (!was_refused && now() + renewal_margin < expiry_) return token_;
  // The id is looked up each time, since it changes if the app is removed and installed again.
  const auto installation = api_.get_if_there(concat({"/repos/", repository_, "/installation"}));
  if (!installation) {
    throw Error(Error::Code::forbidden, "the GitHub App is not installed on " + repository_);
  }
  const boost::json::object scope{{"repositories", boost::json::array{after(repository_, "/")}}};
  const Json granted = api_.send("POST",
                                 fmt::format("/app/installations/{}/access_tokens",
                                             number_at(*installation, "/id").value_or(0)),
                                 boost::json::serialize(scope));
  token_ = text_at(granted, "/token");
  expiry_ = parse_time(text_at(granted, "/expires_at")).value_or(now());
  return token_;
}

const std::string& Installation::slug() {
  if (slug_.empty()) slug_ = text_at(api_.get("/app"), "/slug");
  return slug_;
}

}  // namespace faultline::github
