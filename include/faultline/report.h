// What faultline knows about one log. Plain values that own their text.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// The number of a line in a log, from 1. Only LF ends a line.
using LineNumber = std::uint64_t;
/// How long a test took. Empty if the log does not say.
using Duration = std::optional<std::chrono::milliseconds>;

enum class Outcome : std::uint8_t { unknown, passed, failed };
enum class TestStatus : std::uint8_t { passed, failed, skipped };
enum class Confidence : std::uint8_t { low, medium, high };
/// What sort of thing went wrong in a failure.
enum class Kind : std::uint8_t {
  test,
  crash,
  timeout,
  build,
  lint,
  dependency,
  infrastructure,
  other
};

/// The spellings that JSON, flags and the database use.
std::string_view name_of(Outcome outcome);
std::string_view name_of(TestStatus status);
std::string_view name_of(Confidence confidence);
std::string_view name_of(Kind kind);
std::optional<Outcome> outcome_named(std::string_view name);
std::optional<Confidence> confidence_named(std::string_view name);
std::optional<Kind> kind_named(std::string_view name);

/// An error as the log states it. It holds all that a signature is made from.
struct Message {
  static constexpr std::size_t max_bytes = 2000;
  static constexpr std::size_t max_lines = 20;
  static constexpr std::size_t max_frames = 5;
  /// The first line of a gist that combines several errors. Such a gist matches another only if all
  /// of their lines do.
  static constexpr std::string_view all_of = "all of";

  /// The message, starting at the line that states the error. Empty when the log gives none.
  std::string text;
  /// The part of `text` that identifies the error, one line per failed assertion.
  /// Empty means the first line of `text`.
  std::string gist;
  /// Where the error was reported, as "file:line". Empty if the log does not say.
  std::string location;
  /// Where the error was raised, without line numbers: file, function and expression, one per line,
  /// as far as they are known. It joins the signature when the text says little.
  std::string site;
  /// The test's parameters that occur in the gist, one per line.
  std::string parameters;
  /// Whether the test runner truncated the text.
  bool cut = false;
  /// A few frames of the stack, one "file function" per line: the project's own before those of
  /// libraries, and otherwise innermost first. They are no part of the signature.
  std::string frames;

  /// Adds a line to `text`, as far as `max_bytes` and `max_lines` allow.
  void append(std::string_view line);
  /// Inserts a line as the second of `text`, within the same limits as `append`.
  void insert_below_headline(std::string_view line);
  /// Adds a line to `frames`, unless it is full or has that frame.
  void add_frame(std::string_view file, std::string_view function);
  /// The first line of `text`.
  std::string_view headline() const;
  /// `gist`, or the headline if that is empty.
  std::string_view gist_or_headline() const;
  /// One line that stands for the message in a list.
  std::string title() const;

  bool operator==(const Message&) const = default;
};

/// Whether a line reports a process's exit status, which does not say why the process failed.
bool states_exit_status(std::string_view line);

/// A failed test, or an error outside tests.
struct Failure {
  /// The test's name. Empty for a failure outside any test.
  std::string test;
  Kind kind = Kind::test;
  LineNumber line = 0;
  Message message;
  /// The name of the CI step that it happened in. Empty if the log names none.
  std::string step;
  /// The shell command that runs this test again. Empty if the log does not show enough.
  std::string rerun;
  /// Advice on what to try, from the rule that matched. May be empty.
  std::string hint;
  Duration duration;
  /// Low when the log shows only that something failed.
  Confidence confidence = Confidence::high;
  /// Whether the test failed, then passed on a retry in the same log. A pass in another program is
  /// no retry.
  bool flaky = false;
  /// Whether its step passed in spite of it, while another step failed.
  bool tolerated = false;

  /// The ids of its signature and cluster, which `triage` sets. Both are 0 for a failure that stays
  /// unclustered.
  std::uint64_t signature = 0;
  std::uint64_t cluster = 0;
  /// Whether its message is truncated or missing, so that its signature is a best guess.
  bool inferred = false;

  /// The job, step and programs that it happened in, outermost first: "Run tox > py312". It has no
  /// paths, times or long numbers, so that it is the same in every run.
  std::string scope;
  /// The id of the problem that its cluster is part of, among the failures that it is reported
  /// with. `find_problems` sets it; it is 0 if `cluster` is.
  std::uint64_t problem = 0;

  bool operator==(const Failure&) const = default;
};

/// A test that the log names as passed or skipped.
struct TestResult {
  std::string name;
  TestStatus status = TestStatus::passed;
  Duration duration;

  bool operator==(const TestResult&) const = default;
};

/// The runners' own counts, summed over the log.
struct Totals {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t errors = 0;
  std::uint64_t skipped = 0;

  bool operator==(const Totals&) const = default;
};

/// A line outside any test that may be the cause, and why it ranks where it does.
struct Candidate {
  static constexpr int noise_penalty = 80;

  Failure failure;
  /// Higher for a more specific error, and for one closer to where its step failed.
  int score = 0;
  /// Whether passing runs print the line too.
  bool is_noise = false;
  /// The id of the rule or parser that found the line.
  std::string rule;
  /// How the score came about, in words.
  std::string reason;

  /// The score, less `noise_penalty` for noise. Candidates are ordered by this.
  int merit() const { return is_noise ? score - noise_penalty : score; }

  bool operator==(const Candidate&) const = default;
};

/// What a package build was doing, where the log says.
struct Build {
  std::string software;
  std::string version;
  std::string failed_command;

  bool operator==(const Build&) const = default;
};

/// A program that stopped before it had run all its tests, or whose end the log does not show.
struct EarlyStop {
  /// The program's scope, written as Failure::scope is.
  std::string scope;
  /// The program's last line.
  LineNumber line = 0;
  /// The line of the failure that it stopped at. It is 0 if the log shows none, or if the log may
  /// have lost other failures of the program.
  LineNumber failure_line = 0;
  /// How many tests it meant to run, and how many of them it did not. Both are 0 if the log does
  /// not say.
  std::uint64_t planned = 0;
  std::uint64_t not_run = 0;

  /// "458 of 475 tests did not run", or what can be said without the figures.
  std::string describe() const;

  bool operator==(const EarlyStop&) const = default;
};

/// An error in a failed part of a log that is not listed as a failure, because it may be only an
/// echo of one. A gate must not excuse the log unless the runs that it compares with have it too.
struct UnlistedError {
  LineNumber line = 0;
  std::string text;
  /// High for a specific error, medium for a line that is worded as one, and low for a wrapper's
  /// remark that something in it failed.
  Confidence confidence = Confidence::high;
  /// Set if it is a further error of a test that has already failed, as a second subtest's is.
  std::string test;
  /// How often `test` gave this error.
  std::uint64_t times = 1;

  bool operator==(const UnlistedError&) const = default;
};

/// A line of a log as its program printed it. A long line is cut.
struct LogLine {
  static constexpr std::size_t max_bytes = 200;

  LineNumber number = 0;
  std::string text;

  bool operator==(const LogLine&) const = default;
};

/// Everything that was found in one log.
struct LogReport {
  std::string file;
  Outcome outcome = Outcome::unknown;
  /// The names of the formats that were recognised, outermost first.
  std::vector<std::string> formats;
  LineNumber lines = 0;
  /// The test runners' own counts. Empty if the log has none.
  std::optional<Totals> reported;
  /// How many failures the runners count that `failures` does not show.
  std::uint64_t unshown = 0;
  /// Whether a test run or a step starts in the log and does not end.
  bool ends_early = false;
  std::optional<Build> build;

  /// The failed tests, one for each test and scope, in the order of the log; then the failures
  /// outside tests.
  std::vector<Failure> failures;
  /// The passed and skipped tests. Filled only when ParseOptions::keep_results asks for them.
  std::vector<TestResult> results;
  /// The likeliest causes outside tests, best first. Empty unless the log failed.
  std::vector<Candidate> candidates;
  /// The index in `failures` of the failure to read first. Empty if none has been chosen.
  std::optional<std::size_t> cause;

  /// The programs that stopped early, in the order of the log.
  std::vector<EarlyStop> early_stops;
  /// The errors that are not in `failures`, in the order of the log. Empty unless the log failed.
  std::vector<UnlistedError> unlisted_errors;
  /// The cause's line and the few that are not empty on either side of it, by which a reader can
  /// judge the cause. Empty for a failed test, and for a cause of high confidence.
  std::vector<LogLine> excerpt;

  /// Whether the log may have failures that this report does not show.
  bool partial() const { return unshown > 0 || ends_early || !early_stops.empty(); }

  bool operator==(const LogReport&) const = default;
};

/// Signature and cluster ids as users see them: 16 hexadecimal digits.
std::string format_id(std::uint64_t id);
std::optional<std::uint64_t> parse_id(std::string_view text);

}  // namespace faultline
