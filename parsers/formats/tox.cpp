// tox 3 and 4, and nox. Each command of an environment is a span with the environment's name, so
// that a test has a result of its own in each, and so has a linter that runs beside them.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Tox final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    // The line after a failure may take it back.
    if (std::exchange(has_failed_command_, false)) {
      const bool is_ignored = contains(line.text, "marked ignore outcome");
      end_command(is_ignored ? Outcome::passed : Outcome::failed);
      if (is_ignored) return Next::capture;
    }
    if (!read_start(line) && !read_exit(line) && !read_result(line)) return Next::await_trigger;
    sink().recognise();
    return Next::capture;
  }

  void finish() override {
    if (has_failed_command_) end_command(Outcome::failed);
  }

 private:
  static constexpr std::size_t max_environments = 10'000;

  bool read_start(const Line& line) {
    static const Pattern start(
        R"(^(?:([\w.+-]+): (?:\d+ W )?(?:commands(?:_pre|_post)?\[\d+\]|install_\w+|build_\w+)(?: \S+)?> )"
        R"(|([\w.+-]+) (?:run-test(?:-pre|-post)?|runtests): commands\[\d+\] \| )"
        R"(|nox > Running session (.+)))");
    const auto found = start.find(line.text);
    // A test may run tox itself.
    if (!found || (!sink().has_span() && sink().is_in_test_output())) return false;
    end_command(Outcome::passed);
    begin_command(concat({(*found)[1], (*found)[2], (*found)[3]}));
    return true;
  }

  bool read_exit(const Line& line) {
    static const Pattern exit(R"(([\w.+-]+): (?:\d+ [CW] )?exit (-?\d+) \([\d.]+ seconds\) )");
    static const Pattern other_exit(
        R"((?:^ERROR: InvocationError for command .*\(exited with code|nox > Command .* failed with exit code) (-?\d+))");
    std::string_view code;
    if (const auto found = exit.find(line.text)) {
      if (sink().has_span() && !contains(line.text, environment_ + ": ")) return false;
      if (!sink().has_span()) note_failed((*found)[1]);
      code = (*found)[2];
    } else if (const auto other = other_exit.find(line.text)) {
      code = (*other)[1];
    } else {
      return false;
    }
    if (code == "0") return true;
    // A negative code is a signal, for which a shell would give 128 more.
    constexpr std::uint64_t shell_signal_base = 128;
    const bool is_signal = consume(code, "-");
    Clue clue = exit_code_clue(before(line.text, " pid="), line.number,
                               to_number(code).value_or(1) + (is_signal ? shell_signal_base : 0));
    if (!sink().has_span()) {
      // With -q a command has no start, so its output is in the span around tox.
      sink().add(std::move(clue));
      sink().end_output();
      return true;
    }
    sink().add(std::move(clue));
    has_failed_command_ = true;
    return true;
  }

  bool read_result(const Line& line) {
    static const Pattern result(
        R"(^(?:ERROR: | ) *([\w.+-]+): (OK|FAIL|SKIP|IGNORED FAIL|commands succeeded|commands failed))"
        R"((?:$| code -?\d+ \(| \([\d.]+[= ]))");
    static const Pattern progress(R"(^[\w.+-]+: (OK ✔|FAIL ✖|SKIP ⚠) in )");
    static const Pattern session(R"(^nox > Session (.+?) (was successful|failed|skipped|aborted))");
    if (!sink().has_span() && sink().is_in_test_output()) return false;
    if (const auto found = progress.find(line.text)) {
      // In parallel mode this comes before the environment's output, and not after it.
      if (line.text.starts_with(environment_ + ": ")) {
        end_command((*found)[1] == "FAIL ✖" ? Outcome::failed : Outcome::passed);
      }
      return true;
    }
    auto found = result.find(line.text);
    if (!found) found = session.find(line.text);
    if (!found) return trim(line.text).starts_with("evaluation failed :(");
    const std::string name((*found)[1]);
    const bool failed = is_any_of((*found)[2], {"FAIL", "commands failed", "failed", "aborted"});
    if (name == environment_ || !line.text.starts_with("nox")) {
      end_command(name == environment_ && failed ? Outcome::failed : Outcome::passed);
    }
    if (failed && !failed_.contains(name)) {
      // It never ran a command, as when its interpreter is missing.
      begin_command(name);
      sink().add(make_clue(line.text, line.number, Strength::status, Kind::other, "tox"));
      end_command(Outcome::failed);
    }
    return true;
  }

  void begin_command(std::string environment) {
    environment_ = std::move(environment);
    sink().begin_span({.name = environment_});
  }

  void end_command(Outcome outcome) {
    if (!sink().has_span()) return;
    if (outcome == Outcome::failed) note_failed(environment_);
    sink().end_span({outcome});
  }

  void note_failed(std::string_view environment) {
    if (failed_.size() < max_environments) failed_.emplace(environment);
  }

  std::string environment_;
  std::set<std::string> failed_;
  bool has_failed_command_ = false;
};

}  // namespace

Format tox_format() {
  return {"tox",
          Layer::driver,
          {" commands[", " commands_p", " install_deps>", " install_package", " build_sdist>",
           " build_wheel>", " seconds) ", ": OK ", ": FAIL ", ": SKIP ", ": IGNORED FAIL",
           ": commands succeeded", ": commands failed", "InvocationError for command",
           "evaluation failed :(", "nox > "},
          make_parser<Tox>};
}

}  // namespace faultline
