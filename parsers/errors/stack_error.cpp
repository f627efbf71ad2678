#include "parsers/errors/stack_error.h"

#include "base/pattern.h"
#include "base/text.h"
#include "model/source_files.h"
#include "parsers/errors/combined_errors.h"

namespace faultline {
namespace {

bool is_framework_frame(std::string_view frame) {
  consume(frame, "app//");
  return contains_any(frame, {"node_modules", "node:", "java.base/"}) ||
         starts_with_any(frame,
                         {"java.", "jdk.", "sun.", "junit.", "kotlin.", "org.junit.", "org.testng.",
                          "org.hamcrest.", "org.assertj.", "org.mockito.", "org.opentest4j."});
}

}  // namespace

void StackError::read(std::string_view text, LineNumber line) {
  static const Pattern frame(R"(^(?:(.*?) ?\()?([^()\s]+\.\w+):(\d+)(?::\d+)?\)?$)");
  static const Pattern source_excerpt(R"(^>? *\d+ \|)");
  constexpr std::size_t max_excerpt_bytes = 200;
  const bool is_outer_cause = text.starts_with("Caused by: ");
  text = trim(text);
  in_suppressed_ = (in_suppressed_ && !is_outer_cause) || text.starts_with("Suppressed: ");
  if (in_suppressed_) return;
  if (consume(text, "at ")) {
    has_frames_ = true;
    const auto found = is_framework_frame(text) ? std::nullopt : frame.find(text);
    if (!found) return;
    message_.add_frame((*found)[2], (*found)[1]);
    if (!message_.location.empty()) return;
    message_.location = concat({(*found)[2], ":", (*found)[3]});
    message_.site = concat({file_name_of((*found)[2]), "\n", (*found)[1]});
    const std::string source = std::exchange(failing_source_, {});
    if (!source.empty() && is_test_file((*found)[2])) extend(message_.site, "\n", source);
    return;
  }
  if (has_frames_ &&
      (consume(text, "Caused by: ") || consume(text, "[cause]: ") || consume(text, "Cause:"))) {
    if (wrapper_.text.empty()) wrapper_ = std::move(message_);
    message_ = {};
    has_frames_ = in_excerpt_ = false;
  }
  in_excerpt_ = in_excerpt_ || source_excerpt.matches(text);
  if (in_excerpt_ && text.starts_with('>')) {
    failing_source_ = clip(trim(after(text, "|")), max_excerpt_bytes);
  }
  if (text.empty() || has_frames_ || in_excerpt_) return;
  // Java ends the frames of a cause with a count of those that it shares with its wrapper.
  has_frames_ = !wrapper_.text.empty() && text.starts_with("... ");
  if (has_frames_) return;
  if (empty() && text == "FAILED:") return;  // Catch2's heading
  if (empty()) line_ = line;
  message_.append(text);
}

Message StackError::message() const {
  Message message = message_;
  // A matcher's name, or a bare type, says nothing without the values below it.
  const std::string_view headline = message.headline();
  if (headline.starts_with("expect(") || headline.ends_with(':')) {
    message.gist = replace_all(clip(message.text, Message::max_bytes / 4), "\n", " ");
  }
  return wrapped_in(std::move(message), wrapper_);
}

}  // namespace faultline
