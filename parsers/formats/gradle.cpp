// Gradle's test events: `Class > method() FAILED`, with the exception indented below.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

class Gradle final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern event(R"(^(?:Gradle Test Run .* > Gradle Test Executor \d+ > )?)"
                               R"(([\w.$][^:>]*? > .+?)(?:\(\))? (PASSED|FAILED|SKIPPED)$)");
    static const Pattern totals(R"(^\d+ tests? completed, )");
    const std::string_view text = line.text;
    // Gradle's own remarks come on another stream, and may land inside the exception.
    const bool interrupts = text.starts_with("FAILURE: Build") || (text.empty() && error_.empty());
    if (failure_ && (interrupts || indent_of(text) > 0)) {
      if (!interrupts) error_.read(text, line.number);
      return Next::capture;
    }
    end_failure();

    if (const auto found = event.find(text)) {
      sink().recognise();
      const std::string name = replace_all((*found)[1], " > ", ".");
      if ((*found)[2] != "FAILED") {
        if ((*found)[2] == "PASSED") {
          pass(name);
        } else {
          sink().skip_test(name);
        }
        return Next::await_trigger;
      }
      failure_ = Failure{.test = name,
                         .line = line.number,
                         .rerun = rerun_command("./gradlew test --tests", name)};
      if (failed_ == 0) sink().begin_span({});  // a task that passes has no totals to end it
      start_ = sink().mark();
      error_ = {};
      ++failed_;
      return Next::capture;
    }
    if (totals.matches(text)) {
      const std::uint64_t failed = count_before(text, " failed");
      const std::uint64_t skipped = count_before(text, " skipped");
      sink().end_span(
          {.totals = Totals{.passed = remainder_of(count_before(text, " test"), failed + skipped),
                            .failed = failed,
                            .skipped = skipped},
           .shown = std::exchange(failed_, 0)});
    }
    return Next::await_trigger;
  }

  void finish() override {
    end_failure();
    // A task with a failed test always prints its totals.
    if (failed_ > 0) sink().end_span({.cut_short = true});
  }

 private:
  /// Before the task's totals, only the retry plugin runs a test twice.
  void pass(const std::string& name) {
    sink().pass_test(name);
    if (failed_ > 0) sink().pass_retry(name);
  }

  void end_failure() {
    static const Pattern short_form(R"(^(\S+) at (\S+):(\d+)$)");
    if (!failure_) return;
    Message& message = failure_->message = error_.message();
    if (!error_.empty()) failure_->line = error_.line();
    if (const auto found = short_form.find(message.headline())) {
      message.location = concat({(*found)[2], ":", (*found)[3]});
      message.site = concat({(*found)[2], "\n", failure_->test});
      message.gist = (*found)[1];
    }
    sink().claim(start_);
    sink().fail_test(*std::exchange(failure_, std::nullopt));
  }

  std::optional<Failure> failure_;
  StackError error_;
  Mark start_;
  std::uint64_t failed_ = 0;
};

}  // namespace

Format gradle_format() {
  return {"gradle",
          Layer::runner,
          {" FAILED", ") PASSED", ") SKIPPED", " completed, "},
          make_parser<Gradle>};
}

}  // namespace faultline
