// The stacks that Python's faulthandler and pytest-timeout dump when a process crashes or hangs.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

class Faulthandler final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(
        R"((Fatal Python error: .*|Windows fatal exception: .*)|(\++ Timeout \++$|^Timeout \([\d:.]+\)!))");
    if (clue_ && read_stack(line.text)) return Next::capture;
    const bool closes_timeout = clue_ && clue_->kind == Kind::timeout;
    finish();

    const auto found = heading.find(line.text);
    if (!found) return Next::await_trigger;
    const bool is_crash = !(*found)[1].empty();
    if (!is_crash && closes_timeout) return Next::capture;
    clue_ = make_clue((*found)[0], line.number, Strength::fatal,
                      is_crash ? Kind::crash : Kind::timeout, "faulthandler");
    clue_->message.gist = clue_->message.text;
    own_frames_ = 0;
    in_culprit_ = false;
    return Next::capture;
  }

  void finish() override {
    if (clue_) sink().add(*std::exchange(clue_, std::nullopt));
  }

 private:
  bool read_stack(std::string_view text) {
    static const Pattern frame(R"re(^ +File "(.+)", line (\d+),? in (.+))re");
    if (text.ends_with("(most recent call first):")) {
      in_culprit_ = text.starts_with("Current thread") || clue_->kind == Kind::timeout;
      return true;
    }
    const auto found = frame.find(text);
    if (!found) {
      return text.empty() || is_blank(text.front()) ||
             starts_with_any(text, {"~", "Extension modules:"});
    }
    const std::string_view file = (*found)[1];
    const std::string_view function = (*found)[3];
    if (function.starts_with("test") && contains(file_name_of(file), "test") &&
        clue_->test.empty()) {
      clue_->test = concat({file, "::", function});
    }
    const bool is_standard = contains(file, "/lib/python") && !contains(file, "-packages/");
    if (in_culprit_ && !is_standard && own_frames_++ == 0) {
      Message& message = clue_->message;
      message.location = concat({file, ":", (*found)[2]});
      message.gist += concat({" in ", file_name_of(file), " ", function});
      message.append(text);
    }
    return true;
  }

  std::optional<Clue> clue_;
  bool in_culprit_ = false;
  int own_frames_ = 0;
};

}  // namespace

Format faulthandler_format() {
  return {"faulthandler",
          Layer::detail,
          {"Fatal Python error: ", "Windows fatal exception: ", "+ Timeout +", "Timeout (0:"},
          make_parser<Faulthandler>};
}

}  // namespace faultline
