#include "parsers/errors/failure_list.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/combined_errors.h"

namespace faultline {
namespace {

/// An assertion is known by its values, which may follow its headline, and not by its matcher's
/// words. If the values say little, it is one problem only within its test.
void identify_assertion(Failure& failure) {
  static const Pattern assertion(
      R"(^(?:AssertionError|Failed asserting|[Ee]xpected\b|--- expected|Assert\.\w+))");
  static const Pattern matcher_words(
      R"(\b(?:ERR_ASSERTION|asserting|strictly|loosely|deeply|deep-equal|identical|matches|eql?)"
      R"(|truthy|falsy|two|strings|arrays|objects|includes?|contains?|compared|using|empty|least)"
      R"(|most|above|below|nothing|raised|thrown?|expression|evaluated)\b)");
  Message& message = failure.message;
  if (!assertion.matches(message.headline())) return;
  message.gist = replace_all(clip(message.text, Message::max_bytes / 4), "\n", " ");
  matcher_words.replace(message.gist, "");
  message.site =
      concat({before(message.site, "\n"), "\n", before(failure.test, " with data set ")});
}

}  // namespace

void FailureList::open(std::string test, std::string rerun, Duration duration) {
  close();
  if (!sink_.has_span()) sink_.begin_span({});
  entry_ = Failure{.test = std::move(test), .rerun = std::move(rerun), .duration = duration};
  start_ = sink_.mark();
}

void FailureList::add_text(std::string_view text, LineNumber line) {
  text = trim(text);
  if (has_frames_ && consume(text, "Caused by: ")) {
    Message outer = std::exchange(entry_->message, {});
    if (wrapper_.text.empty()) wrapper_ = std::move(outer);
    has_frames_ = false;
  }
  if (text.empty() || has_frames_) return;
  if (entry_->message.text.empty()) entry_->line = line;
  entry_->message.append(text);
}

void FailureList::add_frame(std::string_view file, std::string_view line,
                            std::string_view function) {
  has_frames_ = true;
  Message& message = entry_->message;
  if (contains_any(file, {"node_modules", "node:", "/vendor/", "/gems/"})) return;
  message.add_frame(file, function);
  if (!message.location.empty()) return;
  message.location = concat({file, ":", line});
  message.site = concat({file_name_of(file), "\n", function});
}

void FailureList::close() {
  if (!entry_) return;
  Message& message = entry_->message;
  // A bare type says nothing without the line below it.
  if (message.headline().ends_with(':')) {
    message.gist = concat({message.headline(), " ", before(after(message.text, "\n"), "\n")});
  }
  if (contains(message.headline(), "Error: Timeout of ")) entry_->kind = Kind::timeout;
  identify_assertion(*entry_);
  message = wrapped_in(std::move(message), std::exchange(wrapper_, {}));
  sink_.recognise();
  sink_.claim(start_);
  sink_.fail_test(*std::exchange(entry_, std::nullopt));
  has_frames_ = false;
  ++shown_;
}

void FailureList::end_run(const Totals& totals) {
  close();
  sink_.recognise();
  sink_.end_span({.totals = totals,
                  .shown = std::exchange(shown_, 0),
                  .cut_short = std::exchange(is_cut_short_, false)});
}

void FailureList::finish() {
  close();
  if (shown_ > 0) sink_.end_span({.cut_short = true});
}

}  // namespace faultline
