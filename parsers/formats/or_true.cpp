// A shell script goes on from a command that has `|| true` after it, so that command's errors are
// not why the job failed. Under `set -x` the shell prints `+ true` after the command's output. A
// runner that echoes commands prints `$ command || true` before it.

#include <optional>
#include <string>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

/// The program of an echoed command that cannot fail, or empty. A command before a `;` can still
/// fail, and an `echo` that is redirected may record the failure for later.
std::string_view tolerated_program(std::string_view text) {
  static const Pattern echoed(
      R"re(^\$ (?:sudo )?([^\s;]+) [^;]*\|\| (?:true|:|echo(?: (?:[^;&|<>()`"'#]+|"[^"`]*"|'[^']*'))?)$)re");
  const auto found = echoed.find(text);
  return found ? file_name_of((*found)[1]) : std::string_view();
}

class OrTrue final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern traced(R"(^\++ (true|:)$)");
    if (traced.matches(line.text)) sink().tolerate_traced_command();
    if (line.text.starts_with("$ ")) {
      end_command(sink().mark_before());
      begin_command(line);
    } else if (command_) {
      read_output(line);
    }
    return command_ ? Next::read_on : Next::await_trigger;
  }

  /// Only the next echo shows where a command's output ends. Without one, what follows may be from
  /// a command that was not echoed, so only the lines that name the program are taken as its own.
  void finish() override {
    if (command_) end_command(command_->signed_until);
  }

 private:
  struct Command {
    /// "rm: " for `rm`, as a Unix tool begins its errors.
    std::string signature;
    LineNumber line = 0;
    Mark start;
    /// The end of the lines that follow the echo directly and begin with `signature`.
    Mark signed_until;
  };

  void begin_command(const Line& line) {
    const std::string_view program = tolerated_program(line.text);
    if (program.empty() || sink().is_in_test_output()) return;
    command_ = Command{concat({program, ": "}), line.number, sink().mark(), sink().mark()};
  }

  void read_output(const Line& line) {
    constexpr LineNumber max_output_lines = 20;
    if (command_->signed_until.tick == sink().mark_before().tick &&
        line.text.starts_with(command_->signature)) {
      command_->signed_until = sink().mark();
    }
    // Yarn echoes only its own script, and says when that is done.
    if (line.number > command_->line + max_output_lines || line.text.starts_with("Done in ")) {
      finish();
    }
  }

  void end_command(Mark end) {
    if (command_) sink().mark_survived(command_->start, end);
    command_.reset();
  }

  std::optional<Command> command_;
};

}  // namespace

Format or_true_format() {
  return {"or-true",
          Layer::detail,
          {"+ true", "+ :", "|| true", "|| :", "|| echo"},
          make_parser<OrTrue>};
}

}  // namespace faultline
