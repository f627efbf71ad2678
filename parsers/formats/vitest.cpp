// Vitest. A test is named `file::Suite > title`, after `|project| ` in a workspace.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

class Vitest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern banner(R"(^RUN  v\d+\.\d+\.\d+)");
    static const Pattern file_counts(R"(^Test Files  (?:\d.*\(\d+\)|no tests)$)");
    const std::string_view text = trim_left(line.text);
    if (text.starts_with("RUN  v") && banner.matches(text)) {
      finish();
      begin_run();
    } else if (line.text.starts_with("⎯")) {
      read_separator(text);
    } else if (text.starts_with("Test Files ") && file_counts.matches(text)) {
      close_error();
      begin_run();
      run_->section = Section::summary;
      run_->has_failed |= contains(text, " failed");
      run_->ending.cut_short |= count_all(text) < count_after(text, "(");
    } else if (run_) {
      read_section(text, line.number);
    }
    if (!run_) return Next::await_trigger;
    return run_->section == Section::progress ? Next::read_on : Next::capture;
  }

  void finish() override {
    if (!run_) return;
    close_error();
    for (Failure& failure : run_->unlisted) sink().fail_test(std::move(failure));
    run_->ending.cut_short |= !run_->ending.totals;
    end_run();
  }

 private:
  enum class Section : std::uint8_t { progress, suites, tests, unhandled, summary };

  struct Run {
    Mark start;
    Section section = Section::progress;
    Ending ending;
    bool has_failed = false;
    /// The file whose tests the progress lines are listing.
    std::string file;
    /// The tests that were marked as failed, until the list with their errors begins.
    std::vector<Failure> unlisted;
    std::set<std::string> listed;
  };

  static constexpr std::size_t max_failures = 100'000;

  static std::uint64_t count_all(std::string_view counts) {
    std::uint64_t sum = 0;
    for (const char* word : {" passed", " failed", " expected fail", " skipped", " todo"}) {
      sum += count_before(counts, word);
    }
    return sum;
  }

  /// Names the test that Vitest prints as `project file > Suite > title`. In colour, the project
  /// has spaces around it in place of bars.
  static Failure failure_named(std::string_view path) {
    static const Pattern parts(R"(^(?:\|(.+?)\| +|(\S[^>]*?)  +)?(.+?)(?: > (.*)| \[ .* \])?$)");
    const Pattern::Groups found = parts.find(trim_left(path)).value_or(Pattern::Groups{});
    const std::string project = concat({found[1], found[2]});
    Failure failure{.rerun = rerun_command("npx vitest run", found[3])};
    if (!project.empty()) failure.test = concat({"|", project, "| "});
    failure.test += concat({found[3], found[4].empty() ? "" : "::", found[4]});
    return failure;
  }

  void begin_run() {
    if (run_) return;
    sink().recognise();
    sink().begin_span({});
    run_ = Run{.start = sink().mark()};
  }

  void read_separator(std::string_view text) {
    static const Pattern heading(R"(⎯ (Failed Suites|Failed Tests|Unhandled Errors) )");
    close_error();
    if (const auto found = heading.find(text)) {
      begin_run();
      run_->section = Section::unhandled;
      if ((*found)[1] == "Failed Suites") run_->section = Section::suites;
      if ((*found)[1] == "Failed Tests") run_->section = Section::tests;
    } else if (run_ && run_->section == Section::unhandled && contains(text, " ")) {
      error_.emplace();
    }
    error_start_ = sink().mark();
  }

  void read_section(std::string_view text, LineNumber line) {
    static const Pattern frame(R"(^❯ (?:(.*) )?(\S+:\d+:\d+)$)");
    if (run_->section == Section::progress) return read_progress(text, line);
    if (run_->section == Section::summary) return read_summary(text);
    if (run_->section != Section::unhandled && consume(text, "FAIL  ")) {
      // Tests with the same error are listed together above it.
      if (error_ && !error_->empty()) close_error();
      if (sharing_error_.size() < max_failures) sharing_error_.push_back(failure_named(text));
      error_.emplace();
    } else if (const auto found = error_ ? frame.find(text) : std::nullopt) {
      error_->read(concat({"at ", (*found)[1], " (", (*found)[2], ")"}), line);
    } else if (error_) {
      error_->read(text, line);
    }
  }

  /// Only the verbose reporter gives a test's whole name. The others list titles below their file.
  void read_progress(std::string_view text, LineNumber line) {
    static const Pattern file(R"(^[✓❯↓] +(.*\.[cm]?[jt]sx?) +\(\d+ tests?\b)");
    static const Pattern result(
        R"(^([✓×↓□]) (.+?)(?: +(\d+)ms)?( \(retry x\d+\))?(?: \(repeat x\d+\))?(?: \d+ MB heap used)?$)");
    static const Pattern whole_name(R"(\.[cm]?[jt]sx? > )");
    if (!starts_with_any(text, {"✓ ", "❯ ", "× ", "↓ ", "□ "})) return;
    if (const auto heading = file.find(text)) {
      run_->file = (*heading)[1];
      return;
    }
    const auto found = result.find(text);
    if (!found) return;
    const bool is_whole = whole_name.matches((*found)[2]);
    Failure test = failure_named(concat({is_whole ? "" : run_->file + " > ", (*found)[2]}));
    test.line = line;
    test.duration = parse_milliseconds((*found)[3]);
    test.flaky = (*found)[1] == "✓" && !(*found)[4].empty();
    if (test.flaky) {
      sink().fail_test(std::move(test));
    } else if ((*found)[1] == "×") {
      if (run_->unlisted.size() < max_failures) run_->unlisted.push_back(std::move(test));
    } else if (is_whole && (*found)[1] == "✓") {
      sink().pass_test(test.test, test.duration);
    } else if (is_whole) {
      sink().skip_test(test.test);
    }
  }

  void read_summary(std::string_view text) {
    Ending& ending = run_->ending;
    if (text.starts_with("Tests  ")) {
      ending.totals = {
          .passed = count_before(text, " passed") + count_before(text, " expected fail"),
          .failed = count_before(text, " failed"),
          .skipped = count_before(text, " skipped") + count_before(text, " todo")};
      // With --bail the counts add up to less than the total in brackets.
      if (count_all(text) < count_after(text, "(")) {
        ending.cut_short = true;
        ending.planned = count_after(text, "(");
        ending.ran = count_all(text);
      }
    } else if (text.starts_with("Errors  ")) {
      run_->has_failed = true;
    } else if (!text.starts_with("Type Errors  ")) {
      finish();
    }
  }

  void close_error() {
    if (!error_) return;
    const StackError error = *std::exchange(error_, std::nullopt);
    sink().claim(error_start_);
    if (run_->section == Section::unhandled) return report_unhandled(error);
    // The tests of a file that did not load, or of a suite whose hook failed, did not run.
    run_->ending.cut_short |= run_->section == Section::suites;
    if (run_->section == Section::tests) run_->unlisted.clear();
    for (Failure& failure : std::exchange(sharing_error_, {})) {
      failure.message = error.message();
      failure.line = error.line();
      if (contains_any(failure.message.headline(), {"Test timed out in ", "Hook timed out in "})) {
        failure.kind = Kind::timeout;
      }
      if (run_->section == Section::tests && run_->listed.size() < max_failures) {
        run_->listed.insert(failure.test);
      }
      sink().fail_test(std::move(failure));
    }
  }

  /// An error that no test caught fails the run, whatever became of the tests.
  void report_unhandled(const StackError& error) {
    if (error.empty()) return;
    sink().add({.message = error.message(),
                .line = error.line(),
                .kind = Kind::test,
                .strength = Strength::fatal,
                .rule = "vitest",
                .stands_alone = true,
                .after_tests = true});
  }

  void end_run() {
    Run run = *std::exchange(run_, std::nullopt);
    run.ending.shown = run.listed.size() + run.unlisted.size();
    if (run.has_failed) run.ending.outcome = Outcome::failed;
    if (!run.has_failed && !run.ending.cut_short) sink().mark_survived(run.start);
    sink().end_span(run.ending);
  }

  std::optional<Run> run_;
  /// The error that is being read, and the tests that it failed. It is set only during a run.
  std::optional<StackError> error_;
  std::vector<Failure> sharing_error_;
  Mark error_start_;
};

}  // namespace

Format vitest_format() {
  return {"vitest", Layer::runner, {"RUN  v", "⎯⎯", "Test Files  "}, make_parser<Vitest>};
}

}  // namespace faultline
