// GitHub Actions. A step opens with a group titled "Run ..." that echoes its script and settings.
// A script's step fails by an exit code; an action's by ending on an error annotation. Other
// annotations come from problem matchers and decide nothing.

#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class GithubActions final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (state_ == State::titled) {
      state_ = echoes_title(text) ? State::header : State::output;
      if (state_ == State::header) begin({.name = title_});
    }
    if (state_ == State::header) return read_header(line);
    if (line.annotated) return read_annotation(line);

    if (text == "Post job cleanup." || text == "Cleaning up orphan processes") {
      begin({.name = "Post job cleanup", .is_cleanup = true});
      if (seen_step_) sink().log().conclude_job(Outcome::passed);
      return Next::hold;
    }
    if (consume(text, "##[group]")) {
      sink().log().recognise("github-actions");
      if (text.starts_with("Run ")) {
        state_ = State::titled;
        command_ = text.substr(4);
        title_ = clip(line.step.empty() ? text : line.step, 200);
      }
      return Next::hold;
    }
    if (starts_with_any(text, {"##[endgroup]", "##[warning]", "##[notice]", "##[debug]"})) {
      return Next::hold;
    }
    if (lines_to_trust_annotation_ == 0) return Next::sleep;
    --lines_to_trust_annotation_;
    return Next::listen;
  }

  void finish() override { fail_if_annotated(); }

 private:
  enum class State : std::uint8_t { output, titled, header };

  /// A script's own "::group::Run tests" is followed by its output instead.
  bool echoes_title(std::string_view text) const {
    const bool names_action = !contains(command_, " ") && contains(command_, "/");
    return names_action || is_any_of(text, {"with:", "env:"}) || trim(text) == trim(command_) ||
           text.starts_with("shell: ");
  }

  Next read_header(const Line& line) {
    if (line.text.starts_with("shell: ")) runs_script_ = true;
    if (line.text == "##[endgroup]") state_ = State::output;
    seen_step_ = true;
    return Next::hold;
  }

  Next read_annotation(const Line& line) {
    const std::string_view text = line.text;
    const auto fail = [&](Clue clue) {
      sink().log().recognise("github-actions");
      Step& step = *sink().log().step();
      if (step.name.empty()) step.name = line.step;
      sink().fail_job(std::move(clue));
      return Next::hold;
    };
    const auto fatal = [&](Kind kind, std::string_view rule) {
      Clue clue = make_clue(text, line.number, Strength::fatal, kind, rule);
      clue.spares_test = kind != Kind::timeout;
      return fail(std::move(clue));
    };
    if (text.starts_with("Process completed with exit code")) {
      return fail(exit_code_clue(text, line.number, count_after(text, "exit code")));
    }
    if (text == "The operation was canceled.") return fatal(Kind::other, "cancelled");
    if (contains_any(text, {"has exceeded the maximum execution time", "has timed out"})) {
      return fatal(Kind::timeout, "job-timeout");
    }
    if (contains_any(text, {"runner has received a shutdown signal", "lost communication with"})) {
      return fatal(Kind::infrastructure, "lost-runner");
    }
    constexpr int longest_last_words = 12;
    if (!runs_script_) lines_to_trust_annotation_ = longest_last_words;
    return Next::listen;
  }

  void fail_if_annotated() {
    if (std::exchange(lines_to_trust_annotation_, 0) == 0) return;
    sink().fail_step();
    sink().log().conclude_job(Outcome::failed);
  }

  void begin(Step step) {
    fail_if_annotated();
    sink().log().recognise("github-actions");
    step.is_cleanup = step.is_cleanup || sink().log().step()->is_cleanup;
    sink().begin_step(std::move(step));
    runs_script_ = false;
  }

  State state_ = State::output;
  std::string title_;
  std::string command_;
  bool seen_step_ = false;
  bool runs_script_ = false;
  int lines_to_trust_annotation_ = 0;
};

}  // namespace

Format github_actions_format() {
  return {"github-actions",
          Layer::carrier,
          {"##[", "Error: Process completed", "Error: The operation was canceled",
           "Post job cleanup.", "Cleaning up orphan processes"},
          make_parser<GithubActions>};
}

}  // namespace faultline
