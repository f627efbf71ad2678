// GoogleTest. Only the running test's own name can end it, so tags that a test prints are not
// results, and an end tag is found even behind output that lacks its line end.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/gtest_assertions.h"

namespace faultline {
namespace {

/// `[  WORD  ] rest`, however many spaces pad the word.
struct Tag {
  std::string_view word;
  std::string_view rest;

  std::string_view test() const { return rest.substr(0, rest.find_first_of(" ,")); }
  bool ends_test() const { return is_any_of(word, {"OK", "FAILED", "SKIPPED"}); }
  bool is_count() const {
    return !rest.empty() && is_digit(rest.front()) && contains(rest, " test");
  }
  std::string_view parameter() const { return after(rest.substr(0, rest.rfind(" (")), " = "); }

  Duration duration() const {
    if (!rest.ends_with(" ms)")) return std::nullopt;
    return std::chrono::milliseconds(
        count_before(rest.substr(rest.rfind(' ', rest.size() - 5) + 1), " ms)"));
  }
};

std::optional<Tag> find_tag(std::string_view text) {
  for (auto open = text.find('['); open != npos; open = text.find('[', open + 1)) {
    std::string_view rest = text.substr(open + 1);
    const bool is_padded = !consume_while(rest, is_blank).empty();
    const auto word =
        consume_while(rest, [](char c) { return is_upper(c) || c == '=' || c == '-'; });
    consume_while(rest, is_blank);
    const bool is_known = is_padded ? is_any_of(word, {"RUN", "OK", "FAILED", "SKIPPED", "PASSED"})
                                    : is_any_of(word, {"==========", "----------"});
    if (is_known && consume(rest, "] ")) return Tag{word, rest};
  }
  return std::nullopt;
}

/// What follows the closing lists.
bool is_closing_remark(std::string_view text) {
  return text.empty() || text.ends_with(" FAILED TEST") || text.ends_with(" FAILED TESTS");
}

class GoogleTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const std::optional<Tag> tag = find_tag(line.text);
    if (!tag && closing_ && !is_closing_remark(line.text)) close_run();
    if (running_.empty() && line.text.starts_with("Repeating all tests (iteration ")) {
      is_repetition_ = !contains(line.text, "iteration 1)");
    }
    if (tag) follows_skip_ = false;
    if (!tag || !read_tag(*tag, line)) read_output(line);
    if (!running_.empty()) return Next::capture;
    return closing_ || follows_skip_ || !assertions_.empty() ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    close_run();
    trust_doubtful();
    abandon_running();
    flush_suite_failure();
    end_program();
  }

 private:
  static constexpr std::size_t max_doubtful = 200'000;

  /// One program, or several whose output is mixed.
  struct Program {
    /// The runs that have started and not ended.
    std::uint64_t open_runs = 0;
    Ending ending;
    /// Tests skipped with no reason since the last failure, which is how --gtest_fail_fast stops.
    std::optional<std::uint64_t> skipped_after_failure;
    /// Tests skipped because a set-up outside them failed.
    std::uint64_t blocked = 0;
    /// It runs with --gtest_brief, which prints neither its start nor the tests that pass.
    bool is_brief = false;
  };

  struct Closing {
    std::optional<std::uint64_t> ran;
    Totals totals;
    std::uint64_t listed = 0;
  };

  void read_output(const Line& line) {
    if (running_.empty() && read_brief_skip(line.text)) return;
    const bool says_nothing = line.text.empty() || line.text.ends_with(": Skipped");
    has_output_ = has_output_ || !says_nothing;
    if (!running_.empty() || !assertions_.empty() || GtestAssertions::starts_assertion(line.text)) {
      if (running_.empty() && assertions_.empty()) test_start_ = sink().mark_before();
      assertions_.read(line.text, line.number);
    }
  }

  /// With --gtest_brief a skipped test prints only its place, and below that its reason.
  bool read_brief_skip(std::string_view text) {
    const bool is_skip = text.ends_with(": Skipped");
    if (std::exchange(follows_skip_, is_skip) && !is_skip && !text.empty()) {
      program_.skipped_after_failure.reset();
    }
    if (!is_skip) return false;
    flush_suite_failure();
    if (program_.is_brief && program_.skipped_after_failure) ++*program_.skipped_after_failure;
    return true;
  }

  bool read_tag(const Tag& tag, const Line& line) {
    if (tag.word == "RUN" && contains(tag.test(), ".")) {
      begin_test(tag.test());
    } else if (tag.ends_test() && !running_.empty() && tag.test() == running_) {
      end_test(tag, line);
    } else if (tag.ends_test() && std::erase_if(abandoned_, [&](const Failure& failure) {
                                    return failure.test == tag.test();
                                  }) > 0) {
      // Not a crash after all: its output was mixed with another's.
      const std::string other = std::exchange(running_, {});
      end_test(tag, line);
      running_ = other;
    } else if (tag.word == "==========") {
      read_boundary(tag.rest);
    } else if (!running_.empty()) {
      return false;
    } else if (tag.word == "----------") {
      flush_suite_failure();
      if (tag.rest.ends_with(" total)")) is_suite_blocked_ = false;
      suite_ = before(before(after(tag.rest, " from "), ","), " (");
    } else if (tag.is_count()) {
      read_count(tag);
    } else if (tag.ends_test() && contains(tag.test(), ".")) {
      read_unannounced(tag, line);
    }
    return true;
  }

  /// A result with no RUN line: from the closing list, from --gtest_brief, or a test's own output.
  void read_unannounced(const Tag& tag, const Line& line) {
    if (tag.word == "FAILED" && closing_) ++closing_->listed;
    if (tag.word == "FAILED" && !closing_ && assertions_.empty()) {
      Failure failure = take_failure(tag.test(), "");
      failure.line = line.number;
      if (doubtful_.size() < max_doubtful) doubtful_.push_back(std::move(failure));
      return;
    }
    if (assertions_.empty()) test_start_ = sink().mark();
    if (closing_ && tag.word == "FAILED" && failures_in_run_ >= closing_->totals.failed) return;
    if (tag.word == "FAILED" && !closing_ && !sink().has_span()) {
      sink().begin_span({}, test_start_);
      program_.is_brief = true;
      program_.open_runs = 1;
    }
    end_test(tag, line);
  }

  void trust_doubtful() {
    if (!doubtful_.empty()) sink().recognise();
    for (Failure& failure : std::exchange(doubtful_, {})) sink().fail_test(std::move(failure));
  }

  void read_boundary(std::string_view text) {
    close_run();
    abandon_running();
    flush_suite_failure();
    sink().recognise();
    if (!text.starts_with("Running ")) {
      closing_ = {.ran = count_before(text, " test")};
      return;
    }
    // If nothing says that the last program died, it may be running still, beside this one.
    const bool has_died = !abandoned_.empty() && !abandoned_.back().message.text.empty();
    if (program_.open_runs == 0 || has_died) end_program();
    if (!sink().has_span()) {
      const bool repeats = std::exchange(is_repetition_, false);
      sink().begin_span({.attempt = repeats ? Span::Attempt::repetition : Span::Attempt::first});
    }
    ++program_.open_runs;
    program_.ending.planned += count_before(text, " test");
  }

  void end_program() {
    const bool has_died = !abandoned_.empty();
    for (Failure& failure : std::exchange(abandoned_, {})) sink().fail_test(std::move(failure));
    const Program program = std::exchange(program_, {});
    is_suite_blocked_ = is_program_blocked_ = false;
    if (!sink().has_span() && !program.ending.totals) return;
    Ending ending = program.ending;
    const std::uint64_t not_run = program.blocked + program.skipped_after_failure.value_or(0);
    ending.cut_short = ending.cut_short || program.open_runs > 0 || has_died || not_run > 0;
    ending.ran = remainder_of(ending.ran, not_run);
    sink().end_span(ending);
  }

  void read_count(const Tag& tag) {
    if (!closing_) closing_ = Closing{};
    const std::uint64_t count = count_before(tag.rest, " test");
    if (tag.word == "PASSED") closing_->totals.passed = count;
    if (tag.word == "SKIPPED") closing_->totals.skipped = count;
    if (tag.word == "FAILED") closing_->totals.failed = count;
  }

  void close_run() {
    if (!closing_) return;
    Totals& totals = closing_->totals;
    // --gtest_brief prints no count of the failed.
    if (closing_->ran && totals.failed == 0) {
      totals.failed = std::min(failures_in_run_ + doubtful_.size(),
                               remainder_of(*closing_->ran, totals.passed + totals.skipped));
    }
    if (program_.is_brief) {
      // Failures that these totals do not count are those of a program that died without any.
      if (closing_->ran && failures_in_run_ > totals.failed) program_.ending.cut_short = true;
      if (failures_in_run_ > 1) program_.skipped_after_failure.reset();
    }
    if (failures_in_run_ >= totals.failed) doubtful_.clear();
    failures_in_run_ += doubtful_.size();
    trust_doubtful();
    sink().recognise();
    Ending& ending = program_.ending;
    if (!ending.totals) ending.totals.emplace();
    add_to(*ending.totals, totals);
    ending.shown += std::max(closing_->listed, failures_in_run_);
    closing_.reset();
    failures_in_run_ = 0;
    program_.open_runs = remainder_of(program_.open_runs, 1);
    if (program_.open_runs == 0) end_program();
  }

  void begin_test(std::string_view name) {
    close_run();
    abandon_running();
    flush_suite_failure();
    sink().recognise();
    running_ = name;
    test_start_ = sink().mark();
    has_output_ = false;
    ++program_.ending.ran;
  }

  Failure take_failure(std::string_view test, std::string_view parameter) {
    const GtestAssertions assertions = std::exchange(assertions_, {});
    return {.test = std::string(test),
            .line = assertions.line(),
            .message = assertions.empty() ? Message{} : assertions.message(test, parameter),
            .rerun = "<test binary> " + shell_quote(concat({"--gtest_filter=", test}))};
  }

  void end_test(const Tag& tag, const Line& line) {
    if (tag.word == "FAILED") {
      std::vector<Failure> further = assertions_.further_failures(tag.test());
      Failure failure = take_failure(tag.test(), tag.parameter());
      if (failure.line == 0) failure.line = line.number;
      failure.duration = tag.duration();
      sink().recognise();
      sink().fail_test(std::move(failure), test_start_);
      for (Failure& other : further) sink().fail_test(std::move(other));
      if (!closing_) {
        ++failures_in_run_;
        program_.skipped_after_failure = 0;
      }
    } else if (tag.word == "OK") {
      program_.skipped_after_failure.reset();
      sink().pass_test(tag.test(), tag.duration(), test_start_);
    } else {
      sink().claim(test_start_);
      sink().skip_test(tag.test(), tag.duration());
      if (!running_.empty()) count_skip();
    }
    assertions_ = {};
    running_.clear();
  }

  void count_skip() {
    if (has_output_) {
      program_.skipped_after_failure.reset();
    } else if (is_suite_blocked_ || is_program_blocked_) {
      ++program_.blocked;
    } else if (program_.skipped_after_failure) {
      ++*program_.skipped_after_failure;
    }
  }

  /// The running test will not end: the program died, or something else is writing here too.
  void abandon_running() {
    constexpr std::size_t max_abandoned = 64;
    if (running_.empty()) return;
    Failure failure = take_failure(std::exchange(running_, {}), "");
    failure.kind = Kind::crash;
    if (std::optional<Clue> clue = sink().claim(test_start_)) {
      if (clue->spares_test) return sink().add(*std::move(clue));
      if (clue->strength == Strength::fatal) failure.message = {};
      explain(failure, *clue);
    }
    if (abandoned_.size() == max_abandoned) {
      sink().fail_test(std::move(abandoned_.front()));
      abandoned_.erase(abandoned_.begin());
    }
    abandoned_.push_back(std::move(failure));
  }

  /// Assertions outside any test belong to a suite's, or the program's, set-up or tear-down.
  void flush_suite_failure() {
    if (assertions_.empty()) return;
    Failure failure = take_failure(suite_, "");
    (suite_.empty() ? is_program_blocked_ : is_suite_blocked_) = true;
    if (suite_.empty()) {
      return sink().add({.message = std::move(failure.message),
                         .line = failure.line,
                         .kind = Kind::test,
                         .strength = Strength::fatal,
                         .rule = "gtest",
                         .after_tests = true});
    }
    failure.rerun = "<test binary> " + shell_quote(concat({"--gtest_filter=", suite_, ".*"}));
    sink().fail_test(std::move(failure));
  }

  std::string running_;
  std::string suite_;
  Mark test_start_;
  GtestAssertions assertions_;
  std::vector<Failure> abandoned_;
  /// FAILED lines that a test may only have printed. The totals show whether they count.
  std::vector<Failure> doubtful_;
  std::optional<Closing> closing_;
  std::uint64_t failures_in_run_ = 0;
  Program program_;
  bool is_repetition_ = false;  // the next run repeats the last
  bool has_output_ = false;     // the running test has printed something
  bool follows_skip_ = false;   // the last line was a skip outside any test
  bool is_suite_blocked_ = false;
  bool is_program_blocked_ = false;
};

}  // namespace

Format gtest_format() {
  return {"gtest",
          Layer::runner,
          {"[ RUN ", " OK ] ", " FAILED  ] ", " FAILED ] ", " PASSED  ] ", " PASSED ] ",
           "[==========] ", "[----------] ", ": Failure", ": Skipped",
           "): error: ", "Repeating all tests ("},
          make_parser<GoogleTest>};
}

}  // namespace faultline
