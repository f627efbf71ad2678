// BuildKit's plain progress. Stages run side by side, each in a lane of its own, and end with
// "#N DONE" or "#N ERROR". The summary then repeats the failed stage's last lines.

#include "model/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class Docker final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    if (has_failed_ && is_any_of(text, {"------", "--------------------"})) {
      in_excerpt_ = !in_excerpt_;
      return Next::hold;
    }
    if (in_excerpt_ && ++excerpt_lines_ < max_excerpt_lines) return Next::hold;

    const bool numbered = consume(text, "#");
    const auto stage = to_number<std::uint32_t>(consume_while(text, is_digit));
    if (!numbered || !stage || !consume(text, " ")) return has_failed_ ? Next::listen : Next::sleep;

    const Mark start = sink().mark();
    if (starts_with_any(text, {"DONE ", "CANCELED"})) {
      sink().merge({LaneId::Source::docker, *stage});
      sink().survive(start);
    } else if (text.starts_with("ERROR")) {
      has_failed_ = true;
      sink().merge({LaneId::Source::docker, *stage});
      const bool is_exit_code = contains_any(text, {"did not complete successfully", "exit code"});
      sink().add(make_clue(text, line.number, is_exit_code ? Strength::status : Strength::fatal,
                           Kind::build, "docker-stage"));
    } else if (!has_failed_) {
      return Next::sleep;
    }
    sink().log().recognise("docker");
    return Next::hold;
  }

 private:
  static constexpr int max_excerpt_lines = 200;

  bool has_failed_ = false;
  bool in_excerpt_ = false;
  int excerpt_lines_ = 0;
};

}  // namespace

Format docker_format() {
  return {"docker", Layer::carrier, {" DONE ", " ERROR: ", " CANCELED"}, make_parser<Docker>};
}

}  // namespace faultline
