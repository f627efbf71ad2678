// cargo test, and cargo nextest, which runs each test in a process of its own. What a failed test
// printed holds its panic, which the catalogue knows.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

struct NextestResult {
  std::string_view status;
  std::string_view test;
  Duration duration;
  bool is_retry;
};

/// `TRY 2 FAIL [   0.012s] (3/9) binary test`, with or without the try and the count.
std::optional<NextestResult> parse_nextest(std::string_view text) {
  const bool is_retry = consume(text, "TRY ") && consume_until(text, " ") != "1";
  const std::string_view status = consume_while(text, is_upper);
  if (!consume(text, " [")) return std::nullopt;
  const Duration duration = parse_seconds(trim_left(consume_until(text, "s] ")));
  const bool is_known =
      is_any_of(status, {"PASS", "FAIL", "LEAK", "TIMEOUT", "ABORT"}) || status.starts_with("SIG");
  if (!is_known || !duration || !contains(text, " ")) return std::nullopt;
  return NextestResult{status, text.substr(text.rfind(' ') + 1), duration, is_retry};
}

class CargoTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const bool is_known = read_nextest(line) || (!under_nextest_ && read_libtest(line));
    if (is_known) sink().recognise();
    return failing_ || is_running_ ? Next::capture : Next::await_trigger;
  }

  void finish() override {
    close_output();
    if (!is_running_ && (!under_nextest_ || after_summary_)) return;
    if (is_running_) blame_running_test();
    sink().end_span({.cut_short = true, .planned = planned_, .ran = ran_});
    is_running_ = false;
    failed_ = 0;
  }

 private:
  bool read_libtest(const Line& line) {
    static const Pattern start(R"(^running \d+ tests?$)");
    std::string_view text = line.text;
    if (text.starts_with("test result: ")) {
      close_output();
      const std::uint64_t failed = count_before(text, " failed");
      const Totals totals{.passed = count_before(text, " passed"),
                          .failed = failed,
                          .skipped = count_before(text, " ignored")};
      const std::uint64_t ran =
          totals.passed + failed + totals.skipped + count_before(text, " measured");
      sink().end_span({.totals = totals,
                       .shown = std::exchange(failed_, 0),
                       .cut_short = is_running_ && ran < planned_,
                       .planned = planned_,
                       .ran = ran});
      running_.clear();
      is_running_ = false;
    } else if (consume(text, "---- ") && consume_suffix(text, " stdout ----")) {
      open_output(text, "cargo test -- --exact ", line);
    } else if (failing_) {
      if (text == "failures:") close_output();
    } else if (text.starts_with("running ") && start.matches(text)) {
      finish();
      is_running_ = true;
      planned_ = count_after(text, "running");
      ran_ = 0;
      output_ = sink().mark();
      sink().begin_span({});
    } else if (is_running_ && text.starts_with("error: test failed, to rerun pass ")) {
      died_ = true;
    } else if (died_ && contains(text, "process didn't exit successfully: ")) {
      sink().add(make_clue(after(trim(text), "` "), line.number, Strength::error, Kind::crash,
                           "cargo-test"));
      finish();
    } else if (consume(text, "test ")) {
      std::string_view name = consume_until(text, " ... ");
      consume_suffix(name, " - should panic");
      const std::string_view status = consume_while(text, is_letter);
      // With one thread, a test's name comes before it runs.
      running_ = name;
      if (!is_any_of(status, {"ok", "FAILED", "ignored"})) return false;
      running_.clear();
      ++ran_;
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
    } else if (status == "ok") {
      sink().pass_test(name);
      if (is_running_) sink().mark_survived(output_);
    } else {
      sink().skip_test(name);
    }
    output_ = sink().mark();
  }

  bool read_nextest(const Line& line) {
    const std::string_view text = trim_left(line.text);
    if (text.starts_with("Summary [") && contains(text, " run: ")) {
      close_output();
      const std::uint64_t failed = count_before(text, " failed") + count_before(text, " timed out");
      // After a failure has cancelled the rest, it is "3/10 tests run".
      const std::string_view counts = before(after(text, "] "), " test");
      const bool is_cut = contains(counts, "/");
      sink().end_span({.totals = Totals{.passed = count_before(text, " passed"),
                                        .failed = failed,
                                        .skipped = count_before(text, " skipped")},
                       .shown = failed,
                       .cut_short = is_cut,
                       .planned = count_after(counts, "/"),
                       .ran = count_before(counts, "/")});
      has_listed_ = under_nextest_;
      after_summary_ = true;
      return true;
    }
    if (text.starts_with("Starting ") && contains(text, " across ")) after_summary_ = false;
    const std::optional<NextestResult> result = parse_nextest(text);
    if (!result) return false;
    const auto [status, name, duration, is_retry] = *result;
    close_output();
    const bool passed = is_any_of(status, {"PASS", "LEAK"});
    // The summary repeats the failures, which only a log that starts at the summary needs.
    if (after_summary_ && has_listed_ && !passed) return true;
    if (!sink().has_span()) sink().begin_span({});
    under_nextest_ = true;
    if (passed) {
      after_summary_ = false;
      sink().pass_test(name, duration);
      // Another binary may have a test of this name.
      if (is_retry) sink().pass_retry(name);
      return true;
    }
    if (is_retry) return true;  // the first attempt has given its error
    open_output(name, "cargo nextest run ", line);
    failing_->duration = duration;
    if (status != "FAIL") failing_->kind = status == "TIMEOUT" ? Kind::timeout : Kind::crash;
    if (after_summary_) close_output();
    return true;
  }

  void blame_running_test() {
    died_ = false;
    if (running_.empty()) return;
    std::optional<Clue> clue = sink().claim(output_);
    if (!clue) return;
    if (!clue->is_death()) return sink().add(*std::move(clue));
    Failure failure{.test = std::exchange(running_, {})};
    explain(failure, *clue);
    sink().fail_test(std::move(failure));
    ++ran_;
  }

  static Failure failure_of(std::string_view name, std::string_view command, const Line& line) {
    return {.test = std::string(name),
            .line = line.number,
            .rerun = rerun_command(trim_right(command), name)};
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

  std::optional<Failure> failing_;  // the test whose output is being shown
  Mark output_;
  std::uint64_t failed_ = 0;
  std::uint64_t planned_ = 0;
  std::uint64_t ran_ = 0;
  std::string running_;
  bool is_running_ = false;
  bool died_ = false;        // cargo has said that the program failed, and it has printed no totals
  bool has_listed_ = false;  // nextest's results came before its summary
  bool under_nextest_ = false;
  bool after_summary_ = false;
};

}  // namespace

Format cargo_test_format() {
  return {"cargo-test",
          Layer::runner,
          {"running ", " ... FAILED", " stdout ----", "test result: ", "PASS [", "FAIL [", "LEAK [",
           "TIMEOUT [", "ABORT [", "SIGSEGV [", "SIGABRT [", "Summary [", " across "},
          make_parser<CargoTest>};
}

}  // namespace faultline
