// A shell script goes on from a command that has `|| true` after it, so that command's errors are
// not why the job failed. Under `set -x` the shell prints `+ true` after the command's output.

#include "base/pattern.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class OrTrue final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern traced(R"(^\++ (true|:)$)");
    if (traced.matches(line.text)) sink().tolerate_traced_command();
    return Next::await_trigger;
  }
};

}  // namespace

Format or_true_format() {
  return {"or-true", Layer::detail, {"+ true", "+ :"}, make_parser<OrTrue>};
}

}  // namespace faultline
