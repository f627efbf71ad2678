// Putting untrusted text into Markdown so that it stays text.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

/// GitHub refuses a longer comment.
constexpr std::size_t max_comment_bytes = 65'536;

/// The text as inline code: one line of at most 300 bytes, in which GitHub finds no markup, link or
/// mention.
std::string code_span(std::string_view text);

/// A few lines of a message, as a block that nothing in them can end. Each line starts with
/// `indent`.
std::string code_block(std::string_view text, std::string_view indent);

/// A sentence on one line, with its markup and mentions escaped, so that it may safely hold a job's
/// name or a reason that someone typed.
std::string as_prose(std::string_view text);

}  // namespace faultline
