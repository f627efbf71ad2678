// A program that is called wrongly says what is wrong on one line, often without the word "error",
// and then buries that line under its whole help text.

#include "base/pattern.h"
#include "parsers/cause/wording.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class UsageMessage final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(R"(^(Usage|usage|USAGE|Synopsis):( +[^\d ]|$))");
    constexpr LineNumber max_distance = 2;
    if (!heading.matches(line.text)) return Next::await_trigger;
    const std::optional<Clue> above = sink().last_output({});
    if (above && above->line + max_distance >= line.number) {
      const std::string& text = above->message.text;
      if (sounds_like_complaint(text) || sounds_like_failed_check(text)) {
        sink().add(make_clue(text, above->line, Strength::error, Kind::other, "usage-message"));
      }
    }
    return Next::await_trigger;
  }
};

}  // namespace

Format usage_message_format() {
  return {"usage-message",
          Layer::detail,
          {"Usage:", "usage:", "USAGE:", "Synopsis:"},
          make_parser<UsageMessage>};
}

}  // namespace faultline
