#pragma once

#include <string>
#include <string_view>

namespace faultline {

/// Whether `raw` holds colour, a carriage return or another instruction to a terminal.
bool needs_rendering(std::string_view raw);

/// Replaces `shown` with the text that a terminal is left showing after `raw`.
/// An escape may also be spelt `^[`, as `cat -v` and the `gh` client do.
void render(std::string_view raw, std::string& shown);

}  // namespace faultline
