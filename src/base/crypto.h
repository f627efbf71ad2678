#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace faultline {

// These three return raw bytes; `to_hex` makes them printable.
std::string sha256(std::string_view text);
std::string hmac_sha256(std::string_view key, std::string_view text);
std::string random_bytes(std::size_t count);

std::string to_hex(std::string_view bytes);
/// Ignores line ends. Throws Error if the text is not Base64.
std::string from_base64(std::string_view text);

/// Whether two secrets are equal, in a time that does not show where they differ.
bool equal_secrets(std::string_view a, std::string_view b);

}  // namespace faultline
