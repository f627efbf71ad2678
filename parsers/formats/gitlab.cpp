// GitLab CI: "$ command" starts each line of the script, and the first to fail ends it. The
// verdict comes only after the clean-up sections.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Gitlab final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (text.starts_with("ERROR: Job failed")) {
      sink().recognise();
      sink().fail_step(verdict_clue(line));
      in_job_ = after_script_ = false;
      has_ended_ = true;
      return Next::capture;
    }
    if (text == "Job succeeded") {
      sink().conclude_job(Outcome::passed);
      in_job_ = after_script_ = false;
      has_ended_ = true;
      return Next::capture;
    }
    if (starts_with_any(text, {"Running with gitlab-runner", "Executing \"step_script\""})) {
      sink().recognise();
      if (std::exchange(has_ended_, false)) sink().begin_job();
      in_job_ = true;
    }
    if (!in_job_) return Next::await_trigger;

    // No other parser sees what follows the script, so the script's last command stays the step.
    after_script_ =
        after_script_ || starts_with_any(text, {"Running after_script", "Uploading artifacts for",
                                                "Saving cache for", "Cleaning up project directory",
                                                "Cleaning up file based variables"});
    if (after_script_) return Next::capture;
    // A test may print such a line too, but not in the runner's bold green.
    const bool is_runners = !sink().is_in_test_output() || contains(line.raw, "\x1b[32;1m$ ");
    if (!is_runners || !consume(text, "$ ")) return Next::read_on;
    sink().begin_step(text);
    return Next::capture;
  }

 private:
  static Clue verdict_clue(const Line& line) {
    if (contains(line.text, "execution took longer than")) {
      return make_clue(line.text, line.number, Strength::fatal, Kind::timeout, "job-timeout");
    }
    if (contains(line.text, "(system failure)")) {
      return make_clue(line.text, line.number, Strength::fatal, Kind::infrastructure,
                       "lost-runner");
    }
    return exit_code_clue(line.text, line.number, count_after(line.text, "exit code"));
  }

  bool in_job_ = false;
  bool after_script_ = false;
  bool has_ended_ = false;
};

}  // namespace

Format gitlab_format() {
  return {"gitlab-ci",
          Layer::ci_system,
          {"Running with gitlab-runner", "Executing \"step_script\"", "ERROR: Job failed",
           "Job succeeded"},
          make_parser<Gitlab>};
}

}  // namespace faultline
