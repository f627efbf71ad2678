// Bazel's tests: each target's output in a ruled block, then a table of results.

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/formats/wrapped_tests.h"

namespace faultline {
namespace {

class Bazel final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern announcement(R"(^(FAIL|TIMEOUT): ([@\w.~+-]*//\S+) )");
    static const Pattern row(R"(^([@\w.~+-]*//\S+) +(?:\(.*cached\) )?)"
                             R"((PASSED|FAILED TO BUILD|FAILED|TIMEOUT|FLAKY|SKIPPED|NO STATUS))"
                             R"((?:.* in ([\d.]+)s)?)");
    std::string_view text = line.text;
    if (!target_.empty()) {
      if (text.size() != rule_width || text.find_first_not_of('=') != npos) return Next::read_on;
      end_block();
    } else if (consume(text, "==================== Test output for ")) {
      target_ = before(text.substr(0, text.size() - 1), " (");
      tests_.begin_program(target_);
    } else if (const auto announced = announcement.find(text)) {
      announced_[std::string((*announced)[2])] = outcome_of((*announced)[2], (*announced)[1], line);
    } else if (const auto found = row.find(text)) {
      read_row((*found)[1], (*found)[2], parse_seconds((*found)[3]), line);
    } else if (text.starts_with("Executed ") && contains(text, " out of ")) {
      const std::uint64_t passed =
          count_before(text, " tests pass") + count_before(text, " test passes");
      const std::uint64_t failed = count_before(text, " fail");
      const std::uint64_t skipped =
          count_before(text, " were skipped") + count_before(text, " was skipped");
      const std::uint64_t planned = count_after(text, " out of ");
      tests_.end_run({.totals = Totals{.passed = passed, .failed = failed, .skipped = skipped},
                      .shown = failed,
                      .cut_short = not_run_ > 0,
                      .planned = planned,
                      .ran = remainder_of(planned, not_run_)});
      not_run_ = 0;
      announced_.clear();
    } else {
      return Next::await_trigger;
    }
    sink().recognise();
    return Next::capture;
  }

  void finish() override {
    if (!target_.empty()) end_block();
    if (tests_.is_running()) tests_.end_run({.cut_short = true});
  }

 private:
  static constexpr std::size_t rule_width = 80;
  using Failed = std::pair<Failure, std::optional<Clue>>;

  static Failed outcome_of(std::string_view target, std::string_view status, const Line& line) {
    Failed failed{{.test = std::string(target),
                   .line = line.number,
                   .rerun = rerun_command("bazel test --test_output=errors", target)},
                  std::nullopt};
    if (status == "TIMEOUT") {
      failed.second = make_clue(line.text, line.number, Strength::fatal, Kind::timeout, "bazel");
      failed.second->message.gist = "Timeout";
    }
    return failed;
  }

  /// A target's shards share its name, so only the table can say that an attempt has passed.
  void end_block() {
    if (auto failed = announced_.extract(target_)) {
      tests_.fail(std::move(failed.mapped().first), std::move(failed.mapped().second));
    } else {
      // With --test_output=all, the target's result comes later, in the table.
      if (tests_.leave()) shown_inside_.push_back(target_);
    }
    target_.clear();
  }

  void read_row(std::string_view target, std::string_view status, Duration duration,
                const Line& line) {
    const std::string name(target);
    tests_.begin_run();
    const bool is_known = tests_.has_failed(name) || std::erase(shown_inside_, name) > 0;
    if (is_any_of(status, {"FAILED", "TIMEOUT", "FLAKY"}) && !is_known) {
      auto [failure, ending] = outcome_of(target, status, line);
      failure.duration = duration;
      tests_.begin_program(name);
      tests_.fail(std::move(failure), std::move(ending));
    }
    if (is_any_of(status, {"PASSED", "FLAKY"})) {
      tests_.begin_program(name, Span::Attempt::retry);
      tests_.pass(duration);
    }
    if (status == "SKIPPED") sink().skip_test(name);
    if (is_any_of(status, {"NO STATUS", "FAILED TO BUILD"})) ++not_run_;
  }

  WrappedTests tests_{sink()};
  std::string target_;  // the target whose output is being shown
  std::map<std::string, Failed> announced_;
  std::vector<std::string> shown_inside_;
  std::uint64_t not_run_ = 0;
};

}  // namespace

Format bazel_format() {
  return {"bazel",
          Layer::driver,
          {"= Test output for ", "FAIL: //", "FAIL: @", "TIMEOUT: //", "TIMEOUT: @", " PASSED in ",
           " FAILED in ", " TIMEOUT in ", " FLAKY, ", "FAILED TO BUILD", " NO STATUS", "Executed "},
          make_parser<Bazel>};
}

}  // namespace faultline
