#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "faultline/triage.h"
#include "verdict/gate.h"

namespace faultline {

/// GitHub refuses a longer comment.
constexpr std::size_t max_comment_bytes = 65'536;

/// One line of at most 300 bytes, in which GitHub finds no markup, link or mention.
std::string code_span(std::string_view text);

/// A few lines of a message, as a block that nothing in them can end. Each line starts with
/// `indent`.
std::string code_block(std::string_view text, std::string_view indent);

/// What a comment on a pull request adds.
struct CommentParts {
  /// In place of the gate's summary.
  std::string headline;
  /// Markdown, for under it.
  std::string preamble;
  /// The address of a line of a run, or nothing.
  std::function<std::string(RunId, LineNumber)> link_to;
};

/// Such as "1 new failure, 3 unrelated".
std::string headline_of(const Gate& gate);

/// Problems with an unexcused failure first and the rest folded, within `max_comment_bytes`.
std::string to_markdown(const Gate& gate, std::span<const Problem> problems,
                        const CommentParts& parts = {});

}  // namespace faultline
