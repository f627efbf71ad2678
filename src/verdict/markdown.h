#pragma once

#include <string>
#include <string_view>

#include "verdict/gate.h"

namespace faultline {

/// GitHub refuses a longer comment.
constexpr std::size_t max_comment_bytes = 65'536;

/// One line of at most 300 bytes, in which GitHub finds no markup, link or mention.
std::string code_span(std::string_view text);

/// Unexcused failures first and the rest folded, within `max_comment_bytes`.
std::string to_markdown(const Gate& gate);

}  // namespace faultline
