// Maven Surefire and Failsafe, versions 2 and 3. A test is named `package.Class.method`.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

class Surefire final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(
        R"(^(.+?) +(?:-- )?Time elapsed: ([\d.]+) s(?:ec)? +<<< (?:FAILURE|ERROR)!)");
    std::string_view text = line.text;
    const bool is_tagged =
        consume(text, "[ERROR]") || consume(text, "[INFO]") || consume(text, "[WARNING]");
    if (is_tagged) text = trim_left(text);
    if (failure_ && !is_tagged && !contains(text, "Time elapsed: ") &&
        !(text.empty() && error_.has_frames())) {
      error_.read(text, line.number);
      return Next::capture;
    }
    end_failure();

    if (text.starts_with("Tests run: ")) {
      read_counts(text);
    } else if (const auto found = text.ends_with('!') ? heading.find(text) : std::nullopt) {
      open((*found)[1], parse_seconds((*found)[2]), line);
      return Next::capture;
    } else if (is_any_of(text, {"Flakes:", "Flaked tests:"})) {
      in_flakes_ = true;
    } else if (in_flakes_ && failed_.contains(name_of_test(text))) {
      sink().pass_retry(name_of_test(text));
      failed_.erase(name_of_test(text));
    } else if (text == "T E S T S" || text == " T E S T S") {
      finish();
      run_start_ = sink().mark();
      sink().begin_span({});
    } else if (is_tagged && (contains(text, "terminated without properly saying goodbye") ||
                             (text.ends_with(". SKIPPED") && contains(text, " ..")))) {
      // A forked JVM died, or Maven left a module out after a failure.
      if (!std::exchange(has_stopped_, true)) sink().end_span({.cut_short = true});
      run_start_.reset();
    }
    return in_flakes_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    end_failure();
    if (!failed_.empty()) sink().end_span({.cut_short = true});
    failed_.clear();
  }

 private:
  void end_failure() {
    if (!failure_) return;
    failure_->message = error_.message();
    if (!error_.empty()) failure_->line = error_.line();
    sink().claim(failure_start_);
    sink().fail_test(*std::exchange(failure_, std::nullopt));
  }

  /// From `method(package.Class)`, `package.Class.method(Types)[1]` or a bare `method`.
  std::string name_of_test(std::string_view text) const {
    static const Pattern junit_4(R"(^(.+)\(((?:\w+\.)+[\w$]+)\)$)");
    const std::string_view head = before(before(text, "("), "[");
    if (contains(head, ".")) return std::string(before(text, "()"));
    if (const auto found = junit_4.find(text)) {
      return contains((*found)[1], before((*found)[2], ".")) && contains((*found)[1], ".")
                 ? std::string((*found)[1])
                 : concat({(*found)[2], ".", (*found)[1]});
    }
    return class_.empty() ? std::string(text) : concat({class_, ".", text});
  }

  void open(std::string_view text, Duration duration, const Line& line) {
    sink().recognise();
    const std::string name = name_of_test(text);
    const std::string_view base = before(before(name, "["), "(");
    const std::size_t dot = base.rfind('.');
    failure_ = Failure{.test = name, .line = line.number, .duration = duration};
    if (dot != npos) {
      failure_->rerun =
          "mvn test " +
          shell_quote(concat({"-Dtest=", base.substr(0, dot), "#", base.substr(dot + 1)}));
    }
    if (failed_.size() < 200'000) failed_.insert(name);
    if (!sink().has_span()) sink().begin_span({});
    failure_start_ = sink().mark();
    error_ = {};
  }

  void read_counts(std::string_view text) {
    sink().recognise();
    if (contains(text, "Time elapsed")) {  // of one class
      class_ = after(text, "- in ");
      return;
    }
    Totals totals{.failed = count_after(text, "Failures:"),
                  .errors = count_after(text, "Errors:"),
                  .skipped = count_after(text, "Skipped:")};
    totals.passed = remainder_of(count_after(text, "Tests run:"),
                                 totals.failed + totals.errors + totals.skipped);
    if (run_start_ && totals.failed + totals.errors == 0) sink().mark_survived(*run_start_);
    sink().end_span({.totals = totals, .shown = failed_.size()});
    failed_.clear();
    run_start_.reset();
    in_flakes_ = false;
  }

  std::string class_;
  std::optional<Failure> failure_;
  StackError error_;
  Mark failure_start_;
  std::optional<Mark> run_start_;
  std::set<std::string> failed_;
  bool has_stopped_ = false;
  bool in_flakes_ = false;
};

}  // namespace

Format surefire_format() {
  return {"surefire",
          Layer::runner,
          {"T E S T S", "Tests run: ", "<<< FAILURE!", "<<< ERROR!",
           "Flakes:", "Flaked tests:", ". SKIPPED", "properly saying goodbye"},
          make_parser<Surefire>};
}

}  // namespace faultline
