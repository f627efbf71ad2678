// Azure Pipelines: "##[section]" lines frame each task, which opens with a ruled description.

#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Azure final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (consume(text, "##[section]Starting: ")) {
      sink().log().recognise("azure-pipelines");
      const bool is_cleanup = starts_with_any(text, {"Post-job", "Finalize Job"});
      sink().begin_step({.name = std::string(text), .is_cleanup = is_cleanup});
      if (text == "Finalize Job") sink().log().conclude_job(Outcome::passed);
      return Next::hold;
    }
    if (line.annotated && contains(text, " exited with code '")) {
      sink().fail_job(exit_code_clue(text, line.number, count_after(text, "code '")));
      return Next::hold;
    }
    return starts_with_any(text, {"##[section]", "##[command]"}) ? Next::hold : Next::sleep;
  }
};

}  // namespace

Format azure_format() {
  return {"azure-pipelines",
          Layer::carrier,
          {"##[section]", "##[command]", " exited with code '"},
          make_parser<Azure>};
}

}  // namespace faultline
