#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "base/markdown.h"
#include "faultline/triage.h"
#include "report/ownership_text.h"
#include "verdict/gate.h"

namespace faultline {

/// What a comment on a pull request adds to the gate's own report. Each part may be empty.
struct CommentParts {
  /// Replaces the gate's summary.
  std::string headline;
  /// Markdown to put under the headline.
  std::string preamble;
  /// Gives the URL of a line of a run.
  std::function<std::string(RunId, LineNumber)> link_to;
  /// For a group of the gate, the files of the change that its stack passes through.
  std::map<const Gate::Group*, std::vector<std::string>> changed_files;
  std::function<Ownership(const Problem&)> owners_of;
  /// Even if this is on, the owners of an excused problem are not notified.
  Mentions mentions = Mentions::off;

  std::span<const std::string> changed_files_of(const Gate::Group& group) const;
};

/// A count of the gate's failures, such as "1 new failure, 3 unrelated".
std::string headline_of(const Gate& gate);

/// The gate's report, within `max_comment_bytes`. Problems with an unexcused failure come first,
/// and the rest are folded away.
std::string to_markdown(const Gate& gate, std::span<const Problem> problems,
                        const CommentParts& parts = {});

}  // namespace faultline
