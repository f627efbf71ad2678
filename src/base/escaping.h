// Making text from a log safe to print, where a terminal or a CI system's runner may read it.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

/// `text` with each character that a terminal acts on written as `\u009b` is: the controls other
/// than tab and line feed, and those that change the direction of text. A byte that is not UTF-8
/// becomes U+FFFD.
std::string escape_controls(std::string_view text);

/// Like `escape_controls`, and puts a backslash in what a CI system's runner would obey:
/// `\::add-mask::` at the start of a line, and `##\[error]` or `##vso\[…]` anywhere.
std::string escape_for_display(std::string_view text);

/// The same for a JSON document, whose value does not change.
std::string escape_json_for_display(std::string_view json);

}  // namespace faultline
