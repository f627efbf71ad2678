// The console logger of `dotnet test`, which is the same for xUnit, NUnit and MSTest. A solution's
// assemblies run at once and their results mingle, so those that overlap share one span.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class DotnetTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (heading_) open_failure(line.text);
    if (!read_result(line.text) && !read_run(line) && list_.is_open()) read_failure(line);
    if (list_.is_open()) return Next::capture;
    if (running_ > 0) read_build_error(line);
    return heading_ || in_counts_ || running_ > 0 ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    if (totals_) {
      if (running_ > 0) list_.cut_short();
      return end_run();
    }
    list_.finish();
    if (sink().has_span()) sink().end_span({.cut_short = running_ > 0});
  }

 private:
  enum class Part : std::uint8_t { message, stack, output };

  /// A line that names a failed test, unless the next shows that it was another program's.
  struct Heading {
    std::string test;
    bool is_timed = false;
    Duration duration;
    Mark start;
  };

  static constexpr std::size_t max_message_lines = 200;

  /// Reads a time such as `1 m 2 s`, `12ms` or `< 1 ms`.
  static Duration duration_of(std::string_view text) {
    static const Pattern time(R"(^(?:(\d+) ?h ?)?(?:(\d+) ?m\b ?)?(?:(\d+) ?s ?)?(?:(\d+) ?ms)?$)");
    if (text.starts_with('<')) return std::chrono::milliseconds(0);
    const auto found = text.empty() ? std::nullopt : time.find(text);
    if (!found) return std::nullopt;
    const auto part = [&](int group) {
      return to_number<std::uint16_t>((*found)[group]).value_or(0);
    };
    return std::chrono::hours(part(1)) + std::chrono::minutes(part(2)) +
           std::chrono::seconds(part(3)) + std::chrono::milliseconds(part(4));
  }

  bool read_result(std::string_view text) {
    static const Pattern result(
        R"(^  (Passed|Failed|Skipped|X|√) (.+?)(?: \[([<\d][\d hms]*)\])?$)");
    if (!starts_with_any(text, {"  Passed ", "  Failed ", "  Skipped ", "  X ", "  √ "})) {
      return false;
    }
    const auto found = result.find(text);
    if (!found) return false;
    const std::string_view status = (*found)[1];
    const bool is_timed = !(*found)[3].empty();
    const Duration duration = duration_of((*found)[3]);
    list_.close();
    if (is_any_of(status, {"Failed", "X"})) {
      heading_ = {std::string((*found)[2]), is_timed, duration, sink().mark_before()};
    } else if (running_ > 0 && status == "Skipped") {
      sink().skip_test((*found)[2]);
    } else if (running_ > 0) {
      sink().pass_test((*found)[2], duration);
    }
    return true;
  }

  void open_failure(std::string_view next_line) {
    const Heading heading = *std::exchange(heading_, std::nullopt);
    if (next_line != "  Error Message:" && (!heading.is_timed || running_ == 0)) return;
    sink().claim(heading.start);
    list_.open(heading.test, rerun_command("dotnet test --filter", before(heading.test, "(")),
               heading.duration);
    ++failed_;
    part_ = Part::message;
    message_lines_ = 0;
  }

  void read_failure(const Line& line) {
    static const Pattern frame(R"(^ +(?:\d+\) +)?at ([^(]+).* in (.+):line (\d+)$)");
    const std::string_view text = line.text;
    if (text == "  Error Message:") return;
    if (text == "  Stack Trace:") {
      part_ = Part::stack;
    } else if (text.starts_with("  ") && text.ends_with(" Messages:")) {
      part_ = Part::output;
    } else if (part_ == Part::message && ++message_lines_ <= max_message_lines) {
      list_.add_text(text, line.number);
    } else if (const auto found = part_ == Part::stack ? frame.find(text) : std::nullopt) {
      list_.add_frame((*found)[2], (*found)[3], (*found)[1]);
    } else if (!text.empty() && !starts_with_any(text, {" ", "---"})) {
      list_.close();
    }
  }

  /// Reads a line that starts or ends an assembly's run. Returns false for any other.
  bool read_run(const Line& line) {
    static const Pattern brief_counts(R"(^(?:Passed|Failed|Skipped)! +- Failed: )");
    static const Pattern count(R"(^ +(?:Passed|Failed|Skipped): \d+$)");
    const std::string_view text = line.text;
    if (in_counts_ && count.matches(text)) {
      add_counts(text);
      return true;
    }
    if (std::exchange(in_counts_, false)) end_assembly();

    if (text.starts_with("Test run for ") && contains_any(text, {".dll", ".exe"})) {
      begin_assembly();
    } else if (text.ends_with(" test files matched the specified pattern.")) {
      if (running_ == 0) begin_assembly();
    } else if (contains(text, "- Failed: ") && brief_counts.matches(text)) {
      add_counts(text);
      end_assembly();
    } else if (text.starts_with("Total tests: ") && sink().has_span()) {
      add_counts(text);
      in_counts_ = true;
    } else if (running_ > 0 && starts_with_any(text, {"No test is available", "No test matches"})) {
      add_counts("");
      end_assembly();
    } else if (text.starts_with("The active test run was aborted.")) {
      abort_run(line);
    } else {
      return false;
    }
    return true;
  }

  /// Other projects of the solution are still being built while the first tests run.
  void read_build_error(const Line& line) {
    static const Pattern error(
        R"(^(?P<file>.+?)(?:\((?P<line>\d+),\d+\))? ?: error (?P<gist>[A-Z]+\d+: .+))");
    if (!contains(line.text, ": error ")) return;
    Clue clue = make_clue(line.text, line.number, Strength::fatal, Kind::build, "dotnet-test");
    if (!take_groups(error, line.text, clue.message)) return;
    clue.after_tests = clue.stands_alone = true;
    sink().add(std::move(clue));
  }

  void begin_assembly() {
    list_.close();
    sink().recognise();
    if (!sink().has_span()) sink().begin_span({});
    ++running_;
  }

  /// The counts of an aborted run may still say `Passed!`.
  void abort_run(const Line& line) {
    list_.close();
    if (running_ == 0) begin_assembly();
    list_.cut_short();
    Clue clue = make_clue(line.text, line.number, Strength::fatal, Kind::crash, "dotnet-test");
    clue.after_tests = true;
    sink().add(std::move(clue), /*details=*/1);
  }

  void add_counts(std::string_view text) {
    list_.close();
    if (!totals_) totals_.emplace();
    add_to(*totals_, {.passed = count_after(text, "Passed:"),
                      .failed = count_after(text, "Failed:"),
                      .skipped = count_after(text, "Skipped:")});
  }

  void end_assembly() {
    running_ = remainder_of(running_, 1);
    if (running_ == 0 && totals_->failed >= failed_) end_run();
  }

  void end_run() {
    list_.end_run(*std::exchange(totals_, std::nullopt));
    failed_ = 0;
  }

  FailureList list_{sink()};
  std::optional<Heading> heading_;
  Part part_ = Part::message;
  std::size_t message_lines_ = 0;
  std::uint64_t running_ = 0;  // assemblies that have started and have no counts yet
  std::uint64_t failed_ = 0;
  std::optional<Totals> totals_;
  bool in_counts_ = false;
};

}  // namespace

Format dotnet_test_format() {
  return {"dotnet-test",
          Layer::runner,
          {"Test run for ", " test files matched", "  Failed ", "  X ",
           " - Failed: ", "Total tests: ", "test run was aborted"},
          make_parser<DotnetTest>};
}

}  // namespace faultline
