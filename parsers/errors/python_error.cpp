#include "parsers/errors/python_error.h"

#include <utility>

#include "base/text.h"
#include "parsers/errors/combined_errors.h"
#include "parsers/errors/rerun.h"

namespace faultline {

bool PythonError::links_chain(std::string_view text) {
  return starts_with_any(trim_left(text), {"During handling of the above exception",
                                           "The above exception was the direct cause"});
}

bool PythonError::is_of_group(std::string_view text) {
  const std::string_view rest = trim_left(text);
  return text.starts_with("  ") &&
         (rest == "|" || starts_with_any(rest, {"| ", "+-+--", "+-----", "+ Exception Group "}));
}

void PythonError::read(std::string_view text, LineNumber line) {
  // Outside a group, only its outermost bar is one: a message may hold an indented table.
  const bool is_drawn = is_of_group(text) && (is_in_group_ || indent_of(text) == 2);
  if (is_drawn) {
    text = trim_left(text);
    const bool is_rule = text.starts_with(is_in_group_ ? "+-" : "+-+--");
    if (is_rule) return read_rule(text);
    text.remove_prefix(std::min<std::size_t>(text.size(), 2));
  } else if (is_in_group_) {
    is_in_group_ = false;
    current_ = {};
  }
  if (std::exchange(wants_rerun_, false)) rerun_ = checked_python_command(text);
  if (text.starts_with("To execute this test, run")) wants_rerun_ = true;

  if (links_chain(text)) return follow_link(text);
  if (!leaves_.empty() && !is_in_group_) return;
  current_.read(text, line);
  if (first_file_.empty()) first_file_ = current_.first_file();
}

/// A rule that starts "+-+" opens the group whose heading is above it. Any other ends a leaf.
void PythonError::read_rule(std::string_view rule) {
  constexpr std::size_t max_leaves = 32;
  if (rule.starts_with("+-+")) {
    if (!is_in_group_) group_headline_ = current_.message().headline();
  } else if (current_.has_exception() && leaves_.size() < max_leaves) {
    leaves_.push_back(chained());
  }
  is_in_group_ = true;
  link_.reset();
  current_ = {};
  // The rule with dots for a number heads the count of the leaves that are left out.
  if (!contains(rule, "...")) current_.expect_native_format();
}

void PythonError::follow_link(std::string_view text) {
  Raised earlier = is_in_group_ ? chained() : root();
  if (first_of_chain_.empty()) first_of_chain_ = earlier.message.headline();
  if (is_in_group_ ? current_.has_exception() : has_exception()) {
    link_ = {std::move(earlier), contains(text, "direct cause")};
  }
  if (!is_in_group_) leaves_.clear();
  current_ = {};
  if (is_in_group_) current_.expect_native_format();
}

PythonError::Raised PythonError::chained() const {
  Raised last{current_.message(), current_.line()};
  if (!link_) return last;
  const Raised& earlier = link_->earlier;
  if (!current_.has_exception()) return earlier;
  // A child's exit status says less than whatever was made of it.
  if (link_->is_cause && !states_exit_status(earlier.message.headline())) {
    return {wrapped_in(earlier.message, last.message), earlier.line};
  }
  return {raised_during(std::move(last.message), earlier.message), last.line};
}

PythonError::Raised PythonError::root() const {
  std::vector<Message> leaves;
  leaves.reserve(leaves_.size());
  for (const Raised& leaf : leaves_) leaves.push_back(leaf.message);
  if (leaves.empty()) return chained();
  return {wrapped_in(all_together(leaves), {.text = group_headline_}), leaves_.front().line};
}

}  // namespace faultline
