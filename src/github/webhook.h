#pragma once

#include <string_view>

namespace faultline::github {

/// `signature` is the header X-Hub-Signature-256.
bool is_signed(std::string_view body, std::string_view signature, std::string_view secret);

}  // namespace faultline::github
