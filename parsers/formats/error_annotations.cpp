#include "parsers/formats/error_annotations.h"

#include "base/pattern.h"

namespace faultline {
namespace {

const Pattern& error_words() {
  static const Pattern words(
      R"((?i)err(or|!)|fail|fatal|exception|cannot|can't|could ?n[o']t|unable|denied|invalid)"
      R"(|found|missing|timed? ?out|refused|reject|abort|exit|\b(no|not|nothing|must|required)\b)");
  return words;
}

/// What well-behaved tools write to standard error: warnings and progress.
bool is_mere_stderr(std::string_view text) {
  static const Pattern remark(R"((?i)^\W*(\(node:\d+\) |npm |yarn )?(\[\w+\] )?)"
                              R"((\w*warn(ing)?|notice|note|info|hint|debug|deprecat\w+)\b)");
  static const Pattern progress(
      R"(^\s*((Cloning|Downloading|Fetching|Pulling|Pushing|Uploading|Installing|Compiling|Updating)"
      R"(|Resolving|Receiving|Creating|Starting|Using|Switched|Already|From|To|remote:) |% Total))");
  return remark.matches(text) || (progress.matches(text) && !error_words().matches(text));
}

}  // namespace

void ErrorAnnotations::read_annotation(std::string_view text) {
  constexpr int longest_last_words = 12;
  if (text.empty() || is_mere_stderr(text)) return;
  is_worded_as_error_ = (is_recent() && is_worded_as_error_) || error_words().matches(text);
  lines_left_ = longest_last_words;
  has_output_after_ = ends_in_success_ = false;
}

void ErrorAnnotations::read_output(std::string_view text) {
  static const Pattern success(
      R"((?i)\b(succe(ss|eded)\w*|deployed|published|uploaded|pushed)\b|^\W*(done|ok)\W*$)");
  if (!is_recent()) return;
  --lines_left_;
  if (text.empty()) return;
  has_output_after_ = true;
  ends_in_success_ = success.matches(text) && !error_words().matches(text);
}

ErrorAnnotations::Verdict ErrorAnnotations::verdict(bool job_goes_on) const {
  if (!is_recent()) return Verdict::passed;
  if (ends_in_success_) return is_worded_as_error_ ? Verdict::doubtful : Verdict::passed;
  // Steps also run after a failure, if they are told to, so going on proves nothing.
  const bool may_have_passed = !is_worded_as_error_ && (has_output_after_ || job_goes_on);
  return may_have_passed ? Verdict::doubtful : Verdict::failed;
}

}  // namespace faultline
