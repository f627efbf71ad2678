// cargo test, and cargo nextest, which runs each test in a process of its own. What a failed test
// printed holds its panic, which the catalogue knows.

#include "model/pattern.h"
#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

struct NextestResult {
  std::string_view status;
  std::string_view test;
  Duration duration;
};

/// `TRY 2 FAIL [   0.012s] (3/9) binary test`, with or without the try and the count.
std::optional<NextestResult> parse_nextest(std::string_view text) {
  if (consume(text, "TRY ")) consume_until(text, " ");
  const std::string_view status = consume_while(text, is_upper);
  if (!consume(text, " [")) return std::nullopt;
  const Duration duration = parse_seconds(trim_left(consume_until(text, "s] ")));
  const bool is_known =
      is_any_of(status, {"PASS", "FAIL", "LEAK", "TIMEOUT", "ABORT"}) || status.starts_with("SIG");
  if (!is_known || !duration || !contains(text, " ")) return std::nullopt;
  return NextestResult{status, text.substr(text.rfind(' ') + 1), duration};
}

class CargoTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const bool is_known = read_nextest(line) || (!under_nextest_ && read_libtest(line));
    if (is_known) sink().log().recognise("cargo-test");
    return failing_ || is_running_ ? Next::hold : Next::sleep;
  }

  void finish() override { close_output(); }

 private:
  bool read_libtest(const Line& line) {
    static const Pattern start(R"(^running \d+ tests?$)");
    std::string_view text = line.text;
    if (text.starts_with("test result: ")) {
      close_output();
      const std::uint64_t failed = count_before(text, " failed");
      sink().log().tally().add({.passed = count_before(text, " passed"),
                                .failed = failed,
                                .skipped = count_before(text, " ignored")},
                               std::exchange(failed_, 0));
      is_running_ = false;
    } else if (consume(text, "---- ") && consume_suffix(text, " stdout ----")) {
      open_output(text, "cargo test -- --exact ", line);
    } else if (failing_) {
      if (text == "failures:") close_output();
    } else if (text.starts_with("running ") && start.matches(text)) {
      is_running_ = true;
      output_ = sink().mark();
    } else if (consume(text, "test ")) {
      std::string_view name = consume_until(text, " ... ");
      consume_suffix(name, " - should panic");
      const std::string_view status = consume_while(text, is_letter);
      if (!is_any_of(status, {"ok", "FAILED", "ignored"})) return false;
      record(name, status, line);
    } else {
      return false;
    }
    return true;
  }

  void record(std::string_view name, std::string_view status, const Line& line) {
    if (status == "FAILED") {
      ++failed_;
      // With --nocapture the panic has just been printed.
      sink().fail_test(failure_of(name, "cargo test -- --exact ", line), output_);
    } else {
      sink().log().add_result(name, status == "ok" ? TestStatus::passed : TestStatus::skipped);
      if (status == "ok" && is_running_) sink().survive(output_);
    }
    output_ = sink().mark();
  }

  bool read_nextest(const Line& line) {
    const std::string_view text = trim_left(line.text);
    if (text.starts_with("Summary [") && contains(text, " run: ")) {
      close_output();
      const std::uint64_t failed = count_before(text, " failed") + count_before(text, " timed out");
      sink().log().tally().add({.passed = count_before(text, " passed"),
                                .failed = failed,
                                .skipped = count_before(text, " skipped")},
                               failed);
      after_summary_ = true;
      return true;
    }
    const std::optional<NextestResult> result = parse_nextest(text);
    if (!result) return false;
    const auto [status, name, duration] = *result;
    close_output();
    under_nextest_ = true;
    if (is_any_of(status, {"PASS", "LEAK"})) {
      after_summary_ = false;
      sink().log().add_result(name, TestStatus::passed, duration);
      return true;
    }
    open_output(name, "cargo nextest run ", line);
    failing_->duration = duration;
    if (status != "FAIL") failing_->kind = status == "TIMEOUT" ? Kind::timeout : Kind::crash;
    if (after_summary_) close_output();
    return true;
  }

  static Failure failure_of(std::string_view name, std::string_view command, const Line& line) {
    return {.test = std::string(name),
            .line = line.number,
            .rerun = concat({command, shell_quote(name)})};
  }

  void open_output(std::string_view name, std::string_view command, const Line& line) {
    close_output();
    failing_ = failure_of(name, command, line);
    output_ = sink().mark();
  }

  void close_output() {
    if (!failing_) return;
    std::optional<Clue> clue = sink().claim(output_);
    if (!clue) clue = sink().last_output(output_);
    if (clue) explain(*failing_, *clue);
    sink().fail_test(*std::exchange(failing_, std::nullopt));
  }

  std::optional<Failure> failing_;  // whose output is being shown
  Mark output_;
  std::uint64_t failed_ = 0;
  bool is_running_ = false;
  bool under_nextest_ = false;
  bool after_summary_ = false;
};

}  // namespace

Format cargo_test_format() {
  return {"cargo-test",
          Layer::runner,
          {"running ", " ... FAILED", " stdout ----", "test result: ", "PASS [", "FAIL [", "LEAK [",
           "TIMEOUT [", "ABORT [", "SIGSEGV [", "SIGABRT [", "Summary ["},
          make_parser<CargoTest>};
}

}  // namespace faultline
