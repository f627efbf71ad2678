#include "github/webhook.h"

#include "base/crypto.h"

namespace faultline::github {

bool is_signed(std::string_view body, std::string_view signature, std::string_view secret) {
  return equal_secrets(signature, "sha256=" + to_hex(hmac_sha256(secret, body)));
}

}  // namespace faultline::github
