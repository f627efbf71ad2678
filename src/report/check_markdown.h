#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/markdown.h"
#include "faultline/triage.h"
#include "verdict/gate.h"

namespace faultline {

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
