#include "parsers/errors/child_output.h"

#include <ranges>

#include "base/text.h"
#include "parsers/errors/combined_errors.h"

namespace faultline {

void ChildOutput::read(std::string_view text, LineNumber line) {
  // The very last line is often only "Aborting." or a hint, so a few count.
  constexpr std::size_t max_lines = 3;
  constexpr std::size_t max_line_bytes = 300;
  if (trim(text).empty()) return;
  if (lines_.size() == max_lines) lines_.pop_front();
  lines_.emplace_back(clip(trim(text), max_line_bytes));
  last_line_ = line;
}

void ChildOutput::explain(Failure& failure) const {
  const std::string_view headline = failure.message.headline();
  if (lines_.empty() || !contains(headline, "CalledProcessError")) return;
  Message output;
  for (const std::string& line : std::views::reverse(lines_)) output.append(line);
  if (lines_.size() > 1) output.gist = concat({Message::all_of, "\n", output.text});
  failure.message = wrapped_in(std::move(output), failure.message);
  failure.line = last_line_;
  failure.confidence = Confidence::medium;
}

}  // namespace faultline
