// Azure Pipelines: "##[section]" lines frame each task, which opens with a ruled description.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/formats/error_annotations.h"

namespace faultline {
namespace {

class Azure final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (consume(text, "##[section]Starting: ")) {
      begin_task(text);
    } else if (text.starts_with("##[section]Finishing: ")) {
      judge_annotations();
    } else if (line.annotated && contains(text, " exited with code '")) {
      sink().fail_step(exit_code_clue(text, line.number, count_after(text, "code '")));
    } else if (!starts_with_any(text, {"##[section]", "##[command]"})) {
      if (!is_in_job_) return Next::await_trigger;
      if (line.annotated) {
        annotations_.read_annotation(text);
      } else {
        annotations_.read_output(text);
      }
      return annotations_.is_recent() ? Next::read_on : Next::await_trigger;
    }
    return Next::capture;
  }

  void finish() override { judge_annotations(); }

 private:
  void begin_task(std::string_view name) {
    judge_annotations();
    sink().recognise();
    if (is_in_job_ && name == "Initialize job") {
      sink().begin_job();
      is_in_doubt_ = false;
    }
    is_in_job_ = true;
    sink().begin_step(name, starts_with_any(name, {"Post-job", "Finalize Job"}));
    if (name == "Finalize Job" && !is_in_doubt_) sink().conclude_job(Outcome::passed);
  }

  void judge_annotations() {
    const ErrorAnnotations::Verdict verdict = std::exchange(annotations_, {}).verdict(false);
    if (verdict == ErrorAnnotations::Verdict::failed) sink().fail_step();
    if (verdict != ErrorAnnotations::Verdict::doubtful) return;
    sink().doubt_step();
    is_in_doubt_ = true;
  }

  ErrorAnnotations annotations_;
  bool is_in_job_ = false;
  bool is_in_doubt_ = false;
};

}  // namespace

Format azure_format() {
  return {"azure-pipelines",
          Layer::ci_system,
          {"##[section]", "##[command]", "##[error]"},
          make_parser<Azure>};
}

}  // namespace faultline
