#pragma once

#include <string_view>

namespace faultline::github {

/// Whether a webhook's body was signed with `secret`. `signature` is the value of its header
/// X-Hub-Signature-256.
bool is_signed(std::string_view body, std::string_view signature, std::string_view secret);

}  // namespace faultline::github
