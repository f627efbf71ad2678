// BuildKit's plain progress. Stages run side by side, each in a channel of its own, and end with
// "#N DONE" or "#N ERROR". The summary then repeats the failed stage's last lines.

#include <map>

#include "base/text.h"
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
      return Next::capture;
    }
    if (in_excerpt_ && ++excerpt_lines_ < max_excerpt_lines) return Next::capture;

    const bool numbered = consume(text, "#");
    const auto stage = to_number<std::uint32_t>(consume_while(text, is_digit));
    if (!numbered || !stage || !consume(text, " ")) {
      return has_failed_ ? Next::read_on : Next::await_trigger;
    }

    if (text.starts_with('[') && contains(text, "] RUN ")) {
      if (commands_.size() < max_stages) commands_[*stage] = after(text, "] ");
      return has_failed_ ? Next::capture : Next::await_trigger;
    }
    if (starts_with_any(text, {"DONE ", "CANCELED"})) {
      begin_stage(*stage);
      const Mark start = sink().mark();
      sink().merge({ChannelId::Source::docker, *stage});
      sink().mark_survived(start);
      sink().end_span({text.starts_with("DONE") ? Outcome::passed : Outcome::unknown});
    } else if (text.starts_with("ERROR")) {
      has_failed_ = true;
      begin_stage(*stage);
      sink().merge({ChannelId::Source::docker, *stage});
      const bool is_exit_code = contains_any(text, {"did not complete successfully", "exit code"});
      sink().add(make_clue(text, line.number, is_exit_code ? Strength::status : Strength::fatal,
                           Kind::build, "docker-stage"));
      // A cache that cannot be read or written is an error that the build goes on from.
      sink().end_span({is_exit_code ? Outcome::failed : Outcome::unknown});
    } else if (!has_failed_) {
      return Next::await_trigger;
    }
    sink().recognise();
    return Next::capture;
  }

 private:
  static constexpr int max_excerpt_lines = 200;
  static constexpr std::size_t max_stages = 10'000;

  /// A stage's span is begun as it ends, since all of its output is in its channel until then.
  void begin_stage(std::uint32_t stage) {
    const auto command = commands_.extract(stage);
    sink().begin_span({.name = command ? command.mapped() : ""});
  }

  std::map<std::uint32_t, std::string> commands_;  // of the stages that are running
  bool has_failed_ = false;
  bool in_excerpt_ = false;
  int excerpt_lines_ = 0;
};

}  // namespace

Format docker_format() {
  return {
      "docker", Layer::driver, {" DONE ", " ERROR: ", " CANCELED", "] RUN "}, make_parser<Docker>};
}

}  // namespace faultline
