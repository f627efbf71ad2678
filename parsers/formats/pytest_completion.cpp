#include "parsers/formats/pytest_completion.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/figures.h"

namespace faultline::pytest {

void Completion::read_progress(std::string_view text) {
  static const Pattern collected(
      R"((?:^|\.\.\. )collected (\d+) items?|^\d+ workers? \[(\d+) items?\]|^gw0 \[(\d+)\])");
  if (text.ends_with("[100%]")) has_reached_end_ = true;
  if (text.starts_with("maximum crashed workers reached")) was_interrupted_ = true;
  if (collected_ > 0 || results_ > 0) return;
  if (!contains_any(text, {"collected ", " worker", "gw0 ["})) return;
  const auto found = collected.find(text);
  if (!found) return;
  collected_ = to_number(concat({(*found)[1], (*found)[2], (*found)[3]})).value_or(0);
  collected_ = remainder_of(collected_, count_before(text, " deselected"));
}

void Completion::read_interruption(std::string_view title) {
  was_interrupted_ = true;
  if (title.ends_with(" during collection")) lacks_module_ = has_run_nothing_ = true;
}

void Completion::read_totals(std::string_view text) {
  has_totals_ = true;
  for (const std::string_view part : split(before(text, " in "), ", ")) {
    if (is_any_of(after(part, " "),
                  {"passed", "failed", "skipped", "xfailed", "xpassed", "error", "errors"})) {
      counted_ += to_number(before(part, " ")).value_or(0);
    }
  }
}

void Completion::read_error(std::string_view title) {
  const bool names_module = title.ends_with(".py") && !contains(title, "::");
  if (title.starts_with("ERROR collecting ") || names_module) lacks_module_ = true;
  if (starts_with_any(title, {"ERROR collecting ", "ERROR at teardown of "})) ++counted_twice_;
}

void Completion::describe(Ending& ending, bool has_ended) const {
  ending.planned = collected_;
  ending.ran = has_totals_ ? remainder_of(counted_, counted_twice_) : results_;
  if (has_run_nothing_) ending.ran = 0;
  // With -x, the failure may have been the last test.
  const bool ran_all = has_reached_end_ && (collected_ == 0 || ending.ran >= collected_);
  ending.cut_short = !has_ended || lacks_module_ || (was_interrupted_ && !ran_all);
  if (has_ended) return;
  // Dots say neither how many tests ran nor which of them failed.
  ending.may_hide_failures = results_ == 0;
  if (results_ == 0) ending.planned = 0;
}

}  // namespace faultline::pytest
