// The words with which a wrapper says that it is running a failed command again. The format is in
// the runner layer so that it does not see what another runner's tests print.

#include "base/pattern.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class Retries final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern announcement(
        R"((?i)\b(retrying|re-?running|trying again|will retry)\b|\battempt #?\d+(/\d+| of \d+)? failed\b)"
        R"(|^\+ .* --(rerun-failed|last-failed|lf)\b)");
    static const Pattern other_work(
        R"((?i)download|fetch|connect|install|upload|request|https?://|network|cmake|configur|lock\b)");
    if (announcement.matches(line.text) && !other_work.matches(line.text)) sink().announce_retry();
    return Next::await_trigger;
  }
};

}  // namespace

Format retries_format() {
  return {"retries",
          Layer::runner,
          {"etrying", "erunning", "e-running", "rying again", "ill retry", "ttempt ",
           " --rerun-failed", " --last-failed", " --lf"},
          make_parser<Retries>};
}

}  // namespace faultline
