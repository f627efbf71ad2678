// Jenkins. A freestyle job says which build step failed at once. A pipeline says so only at its
// end, by when the stage that failed is the last that printed anything.

#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Jenkins final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (consume(text, "[Pipeline] ")) {
      if (consume(text, "{ (") && consume_suffix(text, ")")) next_stage_ = text;
      if (next_stage_ == "Declarative: Post Actions") in_post_actions_ = true;
      if (!in_post_actions_ && !next_stage_.empty() &&
          is_any_of(text, {"sh", "bat", "powershell"})) {
        sink().begin_step(std::exchange(next_stage_, {}));
      }
    } else if (text.ends_with("marked build as failure") ||
               text.starts_with("ERROR: script returned exit code")) {
      sink().fail_step(exit_code_clue(text, line.number, count_after(text, "exit code")));
    } else if (starts_with_any(text, {"Build timed out (after", "Timeout has been exceeded"})) {
      sink().fail_step(make_clue(text, line.number, Strength::fatal, Kind::timeout, "job-timeout"));
    } else if (is_any_of(text, {"Finished: FAILURE", "Finished: UNSTABLE", "Finished: ABORTED"})) {
      sink().fail_step(exit_code_clue(text, line.number, 1));
    } else if (text == "Finished: SUCCESS") {
      sink().conclude_job(Outcome::passed);
    } else {
      return in_post_actions_ || text.ends_with("skipped due to earlier failure(s)") ? Next::hold
                                                                                     : Next::sleep;
    }
    sink().recognise();
    return Next::hold;
  }

 private:
  std::string next_stage_;
  bool in_post_actions_ = false;
};

}  // namespace

Format jenkins_format() {
  return {"jenkins",
          Layer::ci_system,
          {"[Pipeline] ", "marked build as failure", "ERROR: script returned exit code",
           "Build timed out (after", "Timeout has been exceeded", "Finished: "},
          make_parser<Jenkins>};
}

}  // namespace faultline
