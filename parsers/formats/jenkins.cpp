// Jenkins. A freestyle job says which build step failed at once. A pipeline says so only at its
// end, by when the stage that failed is the last that printed anything.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Jenkins final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (has_ended_ && (text.starts_with("ERROR: ") || contains(text, "Exception"))) {
      is_failure_placed_ = false;
    }
    if (consume(text, "[Pipeline] ")) {
      if (consume(text, "{ (") && consume_suffix(text, ")")) next_stage_ = text;
      has_ended_ = text == "End of Pipeline";
      if (next_stage_ == "Declarative: Post Actions") in_post_actions_ = true;
      if (!in_post_actions_ && !next_stage_.empty() &&
          is_any_of(text, {"sh", "bat", "powershell"})) {
        sink().begin_step(std::exchange(next_stage_, {}));
      }
    } else if (text.ends_with("marked build as failure") ||
               text.starts_with("ERROR: script returned exit code")) {
      sink().fail_step(exit_code_clue(text, line.number, count_after(text, "exit code")));
      is_failure_placed_ = true;
    } else if (text == "Finished: FAILURE" && is_failure_placed_) {
      // With catchError, stages that pass may follow the one that failed.
      sink().doubt_step();
    } else if (starts_with_any(text, {"Build timed out (after", "Timeout has been exceeded"})) {
      sink().fail_step(make_clue(text, line.number, Strength::fatal, Kind::timeout, "job-timeout"));
    } else if (is_any_of(text, {"Finished: FAILURE", "Finished: UNSTABLE", "Finished: ABORTED"})) {
      sink().fail_step(exit_code_clue(text, line.number, 1));
    } else if (text == "Finished: SUCCESS") {
      sink().conclude_job(Outcome::passed);
    } else {
      if (in_post_actions_ || text.ends_with("skipped due to earlier failure(s)")) {
        return Next::capture;
      }
      return has_ended_ ? Next::read_on : Next::await_trigger;
    }
    sink().recognise();
    return Next::capture;
  }

 private:
  std::string next_stage_;
  bool in_post_actions_ = false;
  bool has_ended_ = false;          // the pipeline is over; what follows is the error that ended it
  bool is_failure_placed_ = false;  // a step has failed, and no other error ended the pipeline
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
