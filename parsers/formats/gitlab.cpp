// GitLab CI: "$ command" starts each line of the script, and the first to fail ends it. The
// verdict comes only after the clean-up sections.

#include "model/text.h"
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
      sink().log().recognise("gitlab-ci");
      sink().fail_job(verdict_clue(line));
      in_job_ = after_script_ = false;
      return Next::hold;
    }
    if (text == "Job succeeded") {
      sink().log().conclude_job(Outcome::passed);
      in_job_ = after_script_ = false;
      return Next::hold;
    }
    if (starts_with_any(text, {"Running with gitlab-runner", "Executing \"step_script\""})) {
      sink().log().recognise("gitlab-ci");
      in_job_ = true;
    }
    if (!in_job_) return Next::sleep;

    // Nothing after the script is shown to others, so the script's last command stays the step.
    after_script_ =
        after_script_ || starts_with_any(text, {"Running after_script", "Uploading artifacts for",
                                                "Saving cache for", "Cleaning up project directory",
                                                "Cleaning up file based variables"});
    if (after_script_) return Next::hold;
    if (!consume(text, "$ ")) return Next::listen;
    sink().begin_step({.name = std::string(clip(text, 200))});
    return Next::hold;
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
};

}  // namespace

Format gitlab_format() {
  return {"gitlab-ci",
          Layer::carrier,
          {"Running with gitlab-runner", "Executing \"step_script\"", "ERROR: Job failed",
           "Job succeeded"},
          make_parser<Gitlab>};
}

}  // namespace faultline
