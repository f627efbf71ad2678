#include "base/crypto.h"

#include <fmt/format.h>
#include <span>

#include "base/libcrypto.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void require_openssl(bool succeeded) {
  if (!succeeded) throw Error(Error::Code::internal, "OpenSSL failed");
}

}  // namespace

std::string sha256(std::string_view text) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  require_openssl(libcrypto().sha256(bytes_of(text), text.size(), room_in(hash)) != nullptr);
  return hash;
}

std::string hmac_sha256(std::string_view key, std::string_view text) {
  std::string code(SHA256_DIGEST_LENGTH, '\0');
  require_openssl(libcrypto().hmac(libcrypto().evp_sha256(), key.data(),
                                   static_cast<int>(key.size()), bytes_of(text), text.size(),
                                   room_in(code), nullptr) != nullptr);
  return code;
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  require_openssl(libcrypto().rand_bytes(room_in(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::span(bytes_of(bytes), bytes.size()), ""));
}

std::string from_base64(std::string_view text) {
  const std::string digits = replace_all(text, "\n", "");
  std::string bytes(digits.size(), '\0');
  const int size = libcrypto().evp_decodeblock(room_in(bytes), bytes_of(digits),
                                               static_cast<int>(digits.size()));
  // OpenSSL counts a zero byte for each "=" of padding.
  const auto padding = std::ranges::count(digits, '=');
  if (size < padding) throw Error(Error::Code::invalid, "the text is not Base64");
  bytes.resize(static_cast<std::size_t>(size - padding));
  return bytes;
}

bool equal_secrets(std::string_view a, std::string_view b) {
  return a.size() == b.size() && libcrypto().crypto_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace faultline
