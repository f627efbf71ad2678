// GitHub Actions. A step opens with a group titled "Run ..." that echoes its script and settings.
// A script's step fails by an exit code or by an error of the runner's own; an action's by ending
// on an error annotation. A script's other annotations come from problem matchers and decide
// nothing.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/formats/error_annotations.h"

namespace faultline {
namespace {

/// Whether it is an error of GitHub's runner, which fails a step whatever its script returns.
bool is_runners_own_error(std::string_view text) {
  static const Pattern errors(
      R"(^(Unable to process (file )?command |Invalid format |Invalid value\. Matching delimiter)"
      R"(|The `[\w-]+` command is disabled|An error occurred trying to start process)"
      R"(|The template is not valid|Error when evaluating|Unable to resolve action|Can't find 'action)"
      R"(|\S+: command not found$|Docker (pull|build|run|login) .*fail|Failed to initialize ))");
  return errors.matches(text);
}

class GithubActions final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (state_ == State::titled) {
      state_ = echoes_title(text) ? State::header : State::output;
      if (state_ == State::header) begin_step(title_);
    }
    if (state_ == State::header) return read_header(line);
    // Azure Pipelines marks its errors in the same way, and has a parser of its own.
    is_azure_ = is_azure_ || (!job_.has_step && text.starts_with("##[section]Starting: "));
    if (line.annotated) return read_annotation(line);
    if (read_job_boundary(text)) return Next::capture;

    if (consume(text, "##[group]")) {
      sink().recognise();
      if (text.starts_with("Run ")) {
        state_ = State::titled;
        command_ = text.substr(4);
        title_ = line.step.empty() ? text : line.step;
      }
      return Next::capture;
    }
    if (starts_with_any(text, {"##[endgroup]", "##[warning]", "##[notice]", "##[debug]"})) {
      return Next::capture;
    }
    annotations_.read_output(text);
    return annotations_.is_recent() ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    judge_annotations(/*job_goes_on=*/false);
    // Only after a failure does a missing end matter: a pasted step that passed has none either.
    if (job_.has_failed && job_.is_in_step && !job_.is_cleaning_up) sink().cut_step();
  }

 private:
  enum class State : std::uint8_t { output, titled, header };

  struct Job {
    bool has_step = false;
    bool is_in_step = false;
    bool is_cleaning_up = false;
    bool is_over = false;
    bool has_failed = false;
    bool is_in_doubt = false;
  };

  /// Whether the line after a "Run ..." title is the echo that opens a real step. A script's own
  /// "::group::Run tests" is followed by its output instead.
  bool echoes_title(std::string_view text) const {
    const bool names_action = !contains(command_, " ") && contains(command_, "/");
    return names_action || is_any_of(text, {"with:", "env:"}) || trim(text) == trim(command_) ||
           text.starts_with("shell: ");
  }

  Next read_header(const Line& line) {
    if (line.text.starts_with("shell: ")) runs_script_ = true;
    if (line.text == "##[endgroup]") state_ = State::output;
    return Next::capture;
  }

  bool read_job_boundary(std::string_view text) {
    if (text.starts_with("Current runner version: '")) {
      if (job_.has_step) begin_job();
    } else if (text == "Post job cleanup." || text == "Cleaning up orphan processes") {
      judge_annotations(/*job_goes_on=*/false);
      sink().recognise();
      sink().begin_step("Post job cleanup", /*is_cleanup=*/true);
      runs_script_ = false;
      job_.is_cleaning_up = true;
      job_.is_over = text.starts_with("Cleaning");
      if (job_.has_step && !job_.is_in_doubt) sink().conclude_job(Outcome::passed);
    } else if (job_.is_cleaning_up && text.starts_with("Cache saved with ")) {
      sink().conclude_job(Outcome::passed);  // a cache is saved only after a job that has passed
    } else {
      return false;
    }
    return true;
  }

  Next read_annotation(const Line& line) {
    const std::string_view text = line.text;
    const auto fail = [&](Clue clue) {
      sink().recognise();
      sink().fail_step(std::move(clue), line.step);
      job_.has_failed = true;
      job_.is_in_step = false;
      annotations_ = {};
      return Next::capture;
    };
    const auto fatal = [&](Kind kind, std::string_view rule) {
      Clue clue = make_clue(text, line.number, Strength::fatal, kind, rule);
      clue.spares_test = kind != Kind::timeout;
      clue.is_cancellation = rule == "cancelled";
      return fail(std::move(clue));
    };
    if (text.starts_with("Process completed with exit code")) {
      fail(exit_code_clue(text, line.number, count_after(text, "exit code")));
      // A log that is copied from the browser has nothing else between its steps.
      if (!job_.has_step) sink().begin_step("");
      return Next::capture;
    }
    if (text == "The operation was canceled.") return fatal(Kind::other, "cancelled");
    if (contains_any(text, {"has exceeded the maximum execution time", "has timed out"})) {
      return fatal(Kind::timeout, "job-timeout");
    }
    if (contains_any(text, {"runner has received a shutdown signal", "lost communication with"})) {
      return fatal(Kind::infrastructure, "lost-runner");
    }
    // The runner's errors come in pairs, with the detail in the second, so the step is failed only
    // when it ends.
    has_runners_error_ = has_runners_error_ || is_runners_own_error(text);
    if (!runs_script_ && !is_azure_) annotations_.read_annotation(text);
    return Next::read_on;
  }

  void judge_annotations(bool job_goes_on) {
    using Verdict = ErrorAnnotations::Verdict;
    const Verdict verdict = std::exchange(annotations_, {}).verdict(job_goes_on);
    if (std::exchange(has_runners_error_, false) || verdict == Verdict::failed) {
      sink().fail_step();
      job_.has_failed = true;
      job_.is_in_step = false;
    } else if (verdict == Verdict::doubtful) {
      sink().doubt_step();
      job_.is_in_doubt = true;
    }
  }

  void begin_job() {
    finish();
    sink().begin_job();
    job_ = {};
  }

  void begin_step(std::string_view name) {
    if (job_.is_over) begin_job();  // the logs of several jobs, one after another
    judge_annotations(!job_.is_cleaning_up);
    sink().recognise();
    sink().begin_step(name);
    job_.has_step = job_.is_in_step = true;
    runs_script_ = false;
  }

  State state_ = State::output;
  std::string title_;
  std::string command_;
  Job job_;
  bool is_azure_ = false;
  bool runs_script_ = false;
  bool has_runners_error_ = false;
  ErrorAnnotations annotations_;
};

}  // namespace

Format github_actions_format() {
  return {
      "github-actions",
      Layer::ci_system,
      {"##[", "Error: Process completed", "Error: The operation was canceled", "Post job cleanup.",
       "Cleaning up orphan processes", "Current runner version: '", "Cache saved with "},
      make_parser<GithubActions>};
}

}  // namespace faultline
