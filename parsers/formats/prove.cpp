// Perl's TAP harness, as `prove` and `make test` run it. A test is named `script::description`, and
// a script that dies is a failure too. A script's standard error may come before its heading.

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/errors/tap_diagnostics.h"

namespace faultline {
namespace {

class Prove final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(R"(^ *(\S+\.t) \.{2,}(?: +(.*))?$)");
    std::string_view text = line.text;
    if (const auto found = contains(text, ".t ..") ? heading.find(text) : std::nullopt) {
      begin_run();
      script_ = (*found)[1];
      if (!script_start_) script_start_ = sink().mark_before();
      text = (*found)[2];
    }
    if (read_diagnostics(text, line.number)) return Next::read_on;
    if (!script_.empty() && read_script_output(text, line.number)) return Next::capture;
    if (!read_summary(text, line.number)) note_perl_error(text, line.number);
    return sink().has_span() ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    if (!sink().has_span()) return;
    report_failed_tests();
    sink().end_span({.cut_short = true});
  }

 private:
  /// What Test::More printed about a failed test.
  struct FailedTest {
    std::string description;
    LineNumber line = 0;
    bool is_subtest = false;
    TapDiagnostics diagnostics;
  };

  /// What the log has shown of a script that did not pass.
  struct Script {
    Failure ending;
    std::uint64_t shown = 0;
  };

  /// The bits of a wait status that give the signal which ended the process.
  static constexpr std::uint64_t signal_bits = 0x7F;
  static constexpr std::size_t max_kept = 10'000;
  /// Perl's last error is a script's cause of death only if it comes this near the script's end.
  static constexpr LineNumber max_error_distance = 30;

  void begin_run() {
    if (sink().has_span()) return;
    sink().recognise();
    sink().begin_span({}, script_start_.value_or(sink().mark_before()));
  }

  bool read_diagnostics(std::string_view text, LineNumber line) {
    static const Pattern failed(R"(^(?:\d+/\S+ +)?( *)# +(Failed test (?:'(.*?)'?$)?.*))");
    const auto found = contains(text, "Failed test ") ? failed.find(text) : std::nullopt;
    if (found && failed_tests_.size() < max_kept) {
      if (!script_start_) script_start_ = sink().mark_before();
      failed_tests_.push_back({std::string((*found)[3]), line, !(*found)[1].empty()});
      failed_tests_.back().diagnostics.read_comment((*found)[2], line);
      return in_diagnostics_ = true;
    }
    text = trim_left(text);
    in_diagnostics_ = in_diagnostics_ && consume(text, "#");
    if (in_diagnostics_) failed_tests_.back().diagnostics.read_comment(text, line);
    return in_diagnostics_;
  }

  /// Reads a script's verdict, or with --verbose its TAP. Returns false for any other line.
  bool read_script_output(std::string_view text, LineNumber line) {
    static const Pattern passed(R"(^(?:\d+/\S+ .*)?ok(?: +\d+ ms.*)?$|^skipped: )");
    static const Pattern failed(
        R"(^(?:Dubious, test returned |Failed \d+/\d+ subtests|No subtests run|All \d+ subtests passed))");
    static const Pattern named_pass(R"(^ok \d+ - ([^#]+)$)");
    if (passed.matches(text)) {
      sink().mark_survived(script_start_.value_or(sink().mark()));
      // With --jobs, the failed tests so far are those of scripts that are still running.
      if (failed_tests_.empty()) script_start_.reset();
      script_.clear();
    } else if (failed.matches(text)) {
      end_failed_script(text, line);
    } else if (const auto found = named_pass.find(text)) {
      sink().pass_test(concat({script_, "::", (*found)[1]}));
    } else {
      return starts_with_any(trim_left(text), {"ok ", "not ok ", "1..", "TAP version "});
    }
    return true;
  }

  void note_perl_error(std::string_view text, LineNumber line) {
    static const Pattern error(R"(^[^#\s].* at (\S+) line (\d+)(?:, <\S*> \w+ \d+)?\.$)");
    const auto found = text.ends_with('.') ? error.find(text) : std::nullopt;
    if (!found || starts_with_any(text, {"BEGIN failed--", "Compilation failed in "})) return;
    perl_error_ = {.line = line,
                   .message = {.location = concat({(*found)[1], ":", (*found)[2]}),
                               .site = std::string(file_name_of((*found)[1]))}};
    perl_error_.message.append(text);
  }

  void end_failed_script(std::string_view verdict, LineNumber line) {
    Failure ending = std::exchange(perl_error_, {});
    if (ending.line + max_error_distance < line) ending = {};
    const std::optional<Clue> clue = sink().claim(script_start_.value_or(sink().mark()));
    if (clue && clue->kind != Kind::test) explain(ending, *clue);
    if (ending.message.text.empty()) {
      ending = {.line = line, .message = {.site = script_}, .confidence = Confidence::low};
      ending.message.append(verdict);
    }
    report_failed_tests();
    if (scripts_.size() < max_kept) scripts_[script_].ending = std::move(ending);
    script_.clear();
    script_start_.reset();
  }

  /// A subtest's failures come before that of the test around it, which takes the first's message.
  void report_failed_tests() {
    const FailedTest* inner = nullptr;
    for (const FailedTest& test : failed_tests_) {
      if (inner == nullptr) inner = &test;
      if (test.is_subtest) continue;
      const std::string place = test.diagnostics.message().location;
      const std::string_view file = before(place, ":");
      const std::string script(file.ends_with(".t") ? file : script_);
      const std::string title =
          test.description.empty() ? concat({"line ", after(place, ":")}) : test.description;
      Failure failure{.test = concat({script, "::", title}),
                      .line = inner->line,
                      .message = inner->diagnostics.message(),
                      .rerun = rerun_command("prove -l", script)};
      if (failure.message.text.empty()) failure.message.append("Failed test: " + title);
      sink().fail_test(std::move(failure));
      if (scripts_.size() < max_kept) ++scripts_[script].shown;
      inner = nullptr;
    }
    failed_tests_.clear();
  }

  /// Returns false if the line is no part of the closing report.
  bool read_summary(std::string_view text, LineNumber line) {
    static const Pattern entry(R"(^(\S+) +\(Wstat: (\d+) .*Tests: \d+ Failed: (\d+)\)$)");
    static const Pattern counts(R"(^Files=\d+, Tests=(\d+),)");
    if (const auto found = contains(text, "(Wstat: ") ? entry.find(text) : std::nullopt) {
      begin_run();
      report_failed_tests();
      read_entry((*found)[1], to_number((*found)[3]).value_or(0), (*found)[2] != "0", line);
      if ((to_number((*found)[2]).value_or(0) & signal_bits) != 0) report_signal(text, line);
    } else if (text.starts_with("  Parse errors: ") && sink().has_span()) {
      // A script that broke its plan has tests that did not run.
      ending_.cut_short = true;
      fail_listed_script(trim(text));
    } else if (const auto sum = text.starts_with("Files=") ? counts.find(text) : std::nullopt) {
      begin_run();
      end_run(to_number((*sum)[1]).value_or(0));
    } else {
      return false;
    }
    return true;
  }

  /// A script is listed with no failure and no exit status if it only passed a TODO test.
  void read_entry(std::string_view name, std::uint64_t failed, bool has_status, LineNumber line) {
    const auto known = scripts_.find(name);
    const Script script = known == scripts_.end() ? Script{} : known->second;
    listed_ = script.ending;
    listed_->test = name;
    listed_->rerun = rerun_command("prove -l", name);
    if (listed_->line == 0) listed_->line = line;
    totals_.failed += failed;
    ending_.shown += std::min(failed, script.shown);
    if (failed > 0 && script.shown == 0) {
      // The script stands for its failed tests, which have no diagnostics in the log.
      ++ending_.shown;
      sink().fail_test(*std::exchange(listed_, std::nullopt));
    } else if (failed == 0 && has_status) {
      fail_listed_script(concat({name, " exited with an error"}));
    }
  }

  /// A script that a signal ended is a failure, whether or not any of its tests failed before.
  void report_signal(std::string_view entry, LineNumber line) {
    if (!listed_) return;
    listed_->kind = Kind::crash;
    listed_->line = line;
    listed_->message = {};
    listed_->confidence = Confidence::high;
    fail_listed_script(entry);
  }

  void fail_listed_script(std::string_view reason) {
    if (!listed_) return;
    if (listed_->message.text.empty()) listed_->message.append(reason);
    ++totals_.errors;
    ++ending_.shown;
    sink().fail_test(*std::exchange(listed_, std::nullopt));
  }

  void end_run(std::uint64_t tests) {
    report_failed_tests();
    totals_.passed = remainder_of(tests, totals_.failed);
    ending_.totals = std::exchange(totals_, {});
    sink().end_span(std::exchange(ending_, {}));
    scripts_.clear();
    script_.clear();
    script_start_.reset();
    listed_.reset();
  }

  std::string script_;  // empty between a script's verdict and the next heading
  std::optional<Mark> script_start_;
  std::vector<FailedTest> failed_tests_;
  bool in_diagnostics_ = false;
  Failure perl_error_;
  std::map<std::string, Script, std::less<>> scripts_;
  std::optional<Failure> listed_;  // the script in the closing report, until it has been reported
  Totals totals_;
  Ending ending_;
};

}  // namespace

Format prove_format() {
  return {"prove",
          Layer::runner,
          {".t ..", "  Failed test ", ".t line ", ".pm line ", "(Wstat: ", " wallclock secs"},
          make_parser<Prove>};
}

}  // namespace faultline
