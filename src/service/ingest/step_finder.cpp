#include "service/ingest/step_finder.h"

namespace faultline {

ParseOptions StepFinder::watch(ParseOptions options) {
  *this = {};
  options.on_line = [this](std::string_view text) {
    ++line_;
    if (text.starts_with("##[group]")) group_line_ = line_;
  };
  options.on_step = [this](std::string_view name) { begin_step(name); };
  return options;
}

void StepFinder::begin_step(std::string_view name) {
  constexpr std::size_t max_steps = 10'000;
  // In Actions it takes the line after a title to show that it is a step's.
  const LineNumber start = group_line_ != 0 && group_line_ + 1 == line_ ? group_line_ : line_;
  if (!steps_.empty() && steps_.back().line == start) steps_.pop_back();
  if (steps_.size() < max_steps) steps_.push_back({std::string(name), start});
}

}  // namespace faultline
