// What faultline knows about one log. Plain values that own their text.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// 1-based; counts LF.
using LineNumber = std::uint64_t;
using Duration = std::optional<std::chrono::milliseconds>;

enum class Outcome : std::uint8_t { unknown, passed, failed };
enum class TestStatus : std::uint8_t { passed, failed, skipped };
enum class Confidence : std::uint8_t { low, medium, high };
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
  /// The first line of a gist whose other lines identify the error only all together.
  static constexpr std::string_view all_of = "all of";

  /// From the line that states the error on. Empty when the log gives no message.
  std::string text;
  /// The part of `text` that identifies the error, one line per failed assertion.
  /// Empty means the first line of `text`.
  std::string gist;
  /// "file:line", or empty.
  std::string location;
  /// Where it was raised, free of line numbers, one line per level: file, function, expression.
  std::string site;
  /// The test's parameters that occur in the gist, one per line.
  std::string parameters;
  /// The runner cut the text short.
  bool cut = false;
  /// A few frames of its stack, one "file function" per line. The project's own come first, and
  /// within those and the rest the innermost does. They are no part of its signature.
  std::string frames;

  /// Adds a line to `text`, as far as the caps allow.
  void append(std::string_view line);
  /// The same, as the second line.
  void insert_below_headline(std::string_view line);
  /// Adds a line to `frames`, unless it is full or has that frame.
  void add_frame(std::string_view file, std::string_view function);
  std::string_view headline() const;
  /// `gist`, or the headline if that is empty.
  std::string_view gist_or_headline() const;
  /// One line that stands for the message in a list.
  std::string title() const;

  bool operator==(const Message&) const = default;
};

/// Whether a line only passes on how a child process ended.
bool states_exit_status(std::string_view line);

struct Failure {
  /// Empty for a failure outside any test.
  std::string test;
  Kind kind = Kind::test;
  LineNumber line = 0;
  Message message;
  std::string step;
  /// The shell command that runs this test again, where the log allows.
  std::string rerun;
  /// What to try, from the rule that matched.
  std::string hint;
  Duration duration;
  /// Low when the log shows only that something failed.
  Confidence confidence = Confidence::high;
  /// It failed, then passed on a retry in the same log. A pass in another program is no retry.
  bool flaky = false;
  /// Its step passed all the same, and another one failed.
  bool tolerated = false;

  /// Set by signing and clustering. Both are 0 for a failure that stays unclustered.
  std::uint64_t signature = 0;
  std::uint64_t cluster = 0;
  /// It was placed by a cut or missing message.
  bool inferred = false;

  /// The job, step and programs that it happened in, outermost first: "Run tox > py312". It has no
  /// paths, times or long numbers, so that it is the same in every run.
  std::string scope;
  /// The problem that its cluster is part of, among the failures that it is reported with. It is 0
  /// if `cluster` is.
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
  /// From its strength and its place in the log.
  int score = 0;
  /// Passing runs print it too.
  bool is_noise = false;
  std::string rule;
  std::string reason;

  /// What candidates are ordered by.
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
  /// As Failure::scope.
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
  /// How often that test gave it.
  std::uint64_t times = 1;

  bool operator==(const UnlistedError&) const = default;
};

struct LogReport {
  std::string file;
  Outcome outcome = Outcome::unknown;
  /// Outermost first.
  std::vector<std::string> formats;
  LineNumber lines = 0;
  std::optional<Totals> reported;
  /// Failures that the runners count and `failures` does not show.
  std::uint64_t unshown = 0;
  /// A run starts in the log and does not end.
  bool ends_early = false;
  std::optional<Build> build;

  /// One entry for each test and scope, in the order of the log; then those outside tests.
  std::vector<Failure> failures;
  /// Filled only when ParseOptions::keep_results asks for it.
  std::vector<TestResult> results;
  /// Best first. Empty unless the log failed.
  std::vector<Candidate> candidates;
  /// The index in `failures` of what to read first.
  std::optional<std::size_t> cause;

  /// Both are in the order of the log. The errors are empty unless the log failed.
  std::vector<EarlyStop> early_stops;
  std::vector<UnlistedError> unlisted_errors;

  bool partial() const { return unshown > 0 || ends_early || !early_stops.empty(); }

  bool operator==(const LogReport&) const = default;
};

/// Signature and cluster ids as users see them: 16 hexadecimal digits.
std::string format_id(std::uint64_t id);
std::optional<std::uint64_t> parse_id(std::string_view text);

}  // namespace faultline
