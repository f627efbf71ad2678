// Travis CI: "$ command" starts a step, and 'The command "..." exited with N.' ends it. The script
// goes on after a failed command, and what follows the last of them is clean-up.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Travis final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (contains(line.raw, "travis_")) {
      sink().recognise();
      in_job_ = true;
      // A command's own output may also start with "$ ".
      expects_command_ = expects_command_ || contains(line.raw, "travis_time:start");
      is_timed_ = is_timed_ || expects_command_;
      if (text.starts_with("travis_")) return Next::capture;
    }
    // A log that has lost Travis's markers still starts with this line.
    if (text.starts_with("Build language: ")) in_job_ = true;
    if (read_verdict(line)) {
      in_job_ = true;
      return Next::capture;
    }
    if (!in_job_) return Next::await_trigger;
    const bool may_be_command = is_timed_ ? expects_command_ : !sink().is_in_test_output();
    if (!may_be_command || !consume(text, "$ ")) return Next::read_on;
    expects_command_ = false;
    sink().begin_step(text);
    return Next::capture;
  }

 private:
  bool read_verdict(const Line& line) {
    const std::string_view text = line.text;
    if (text.starts_with("Done. Your build exited with")) {
      sink().conclude_job(count_after(text, "with") == 0 ? Outcome::passed : Outcome::failed);
    } else if (starts_with_any(text, {"No output has been received in the last",
                                      "The job exceeded the maximum"})) {
      sink().fail_step(make_clue(text, line.number, Strength::fatal, Kind::timeout, "job-timeout"));
    } else if (contains_any(text, {"\" exited with ", "\" failed and exited with "})) {
      const std::size_t at = text.rfind("exited with ");
      if (const auto code = count_after(text.substr(at), "with"); code != 0) {
        sink().fail_step(exit_code_clue(text, line.number, code));
      }
      sink().begin_step("");
    } else {
      return false;
    }
    sink().recognise();
    return true;
  }

  bool in_job_ = false;
  bool is_timed_ = false;
  bool expects_command_ = false;
};

}  // namespace

Format travis_format() {
  return {
      "travis-ci",
      Layer::ci_system,
      {"travis_fold:", "travis_time:", "Build language: ", "The command \"",
       "Done. Your build exited", "No output has been received in", "The job exceeded the maximum"},
      make_parser<Travis>};
}

}  // namespace faultline
