// EasyBuild's test report, in Markdown. It names each easyconfig with its result, and goes on to
// describe the machine at length.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class EasyBuildReport final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern result(R"(^ *\* \*\*(SUCCESS|FAIL)\b.*?_(\S+\.eb)_)");
    const auto found = result.find(line.text);
    if (found) {
      sink().recognise();
      sink().begin_span({.name = std::string((*found)[2])});
      const bool passed = (*found)[1] == "SUCCESS";
      if (!passed) add_failure(line);
      sink().end_span({passed ? Outcome::passed : Outcome::failed});
      has_result_ = true;
    } else if (line.text.starts_with("#### ")) {
      is_in_description_ = has_result_ && line.text.ends_with(" info");
    } else if (is_in_description_ && line.text.starts_with("== ")) {
      is_in_description_ = false;
    }
    return found || is_in_description_ ? Next::capture : Next::await_trigger;
  }

 private:
  void add_failure(const Line& line) {
    std::string_view text = trim(before(line.text, "(partial log"));
    consume(text, "* ");
    Clue clue = make_clue(replace_all(text, "**", ""), line.number, Strength::vague, Kind::build,
                          "easybuild-report");
    clue.hint = "A test report does not say why. Give faultline the log of the build.";
    sink().add(std::move(clue));
  }

  bool has_result_ = false;
  bool is_in_description_ = false;
};

}  // namespace

Format easybuild_report_format() {
  return {"easybuild-report",
          Layer::driver,
          {"* **FAIL", "* **SUCCESS", "#### Time info"},
          make_parser<EasyBuildReport>};
}

}  // namespace faultline
