// EasyBuild 4 and 5: the log file, whose entries start "== <time> <source> <LEVEL>", and the
// console, whose lines start "== ". A failed command's output appears once whole and again cut to
// 300 characters; only its first appearance is shown to the parsers inside. An ERROR entry may be
// caught and ignored, so it fails the build only if no further step starts.

#include <array>

#include "model/pattern.h"
#include "model/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

/// The step that the console announces with these words, or empty.
std::string_view step_announced_by(std::string_view words) {
  using Names = std::pair<std::string_view, std::string_view>;
  static constexpr auto steps = std::to_array<Names>({{"fetching files", "fetch"},
                                                      {"creating build dir", "ready"},
                                                      {"unpacking", "extract"},
                                                      {"patching", "patch"},
                                                      {"preparing", "prepare"},
                                                      {"configuring", "configure"},
                                                      {"building", "build"},
                                                      {"testing", "test"},
                                                      {"installing.", "install"},
                                                      {"taking care of extensions", "extensions"},
                                                      {"restore after iterating", "postiter"},
                                                      {"postprocessing", "postproc"},
                                                      {"sanity checking", "sanitycheck"},
                                                      {"cleaning up", "cleanup"},
                                                      {"creating module", "module"},
                                                      {"permissions", "permissions"},
                                                      {"packaging", "package"},
                                                      {"running test cases", "testcases"}});
  const auto* found =
      std::ranges::find_if(steps, [&](const Names& step) { return words.starts_with(step.first); });
  return found != steps.end() && words.ends_with("...") ? found->second : "";
}

std::string_view without_trailers(std::string_view message) {
  return before(before(message, " (at easybuild/"), " (took ");
}

class EasyBuild final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern entry(R"(^== \d{4}-\d\d-\d\d [\d:,]+ \S+:\d+ ([A-Z]+) ?(.*))");
    std::string_view text = line.text;
    if (text.starts_with("== ")) {
      const auto found = entry.find(text);
      if (!found && !is_active_ && !opens_console(text.substr(3))) return Next::sleep;
      begin_entry();
      found ? read_entry((*found)[1], (*found)[2], line) : read_console(text.substr(3), line);
      return Next::hold;
    }
    if (!is_active_) return Next::sleep;

    if (consume(text, "WARNING: Test failure ignored: '")) {
      // The console of version 4 has the whole output, as a Python string.
      sink().read_quoted(replace_all(text, "\\n", "\n"), line);
      rest_ = Rest::paragraph;
    } else if (consume(text, "  >> ") || text.ends_with("Shell command failed!") ||
               starts_with_any(text, {"ERROR: Build of ", "ERROR: Installation of ",
                                      "Callstack:", "WARNING: Test failure ignored"})) {
      rest_ = Rest::paragraph;
    } else if (rest_ == Rest::paragraph && text.empty()) {
      rest_ = Rest::output;
    } else if (rest_ == Rest::paragraph && consume(text, "    full command")) {
      build().failed_command = trim(after(text, "->"));
    } else if (rest_ == Rest::message && !without_trailers(text).empty()) {
      error_->message.append(without_trailers(text));
    }
    const bool is_output = rest_ == Rest::output && !trim_left(text).starts_with("(at easybuild/");
    return is_output ? Next::listen : Next::hold;
  }

  void finish() override { fail_if_pending(); }

 private:
  /// What the lines up to the next entry are.
  enum class Rest : std::uint8_t { output, message, repetition, paragraph };

  static bool opens_console(std::string_view text) {
    return starts_with_any(text, {"processing EasyBuild", "building and installing",
                                  "FAILED: Installation", "COMPLETED: Installation"}) ||
           is_any_of(text, {"configuring...", "building...", "testing...", "sanity checking..."});
  }

  Build& build() {
    std::optional<Build>& build = sink().log().build();
    return build ? *build : build.emplace();
  }

  void begin_entry() {
    if (!std::exchange(is_active_, true)) {
      sink().log().recognise("easybuild");
      outer_step_ = sink().log().step()->name;
    }
    if (verdict_is_out_) fail_if_pending();
    if (rest_ == Rest::output) sink().end_output();
    rest_ = Rest::output;
  }

  void read_entry(std::string_view level, std::string_view text, const Line& line) {
    rest_ = Rest::repetition;
    if (level == "ERROR") {
      const bool is_wrapped = text.starts_with("EasyBuild ");
      read_error(is_wrapped ? after(text, contains(text, "error (at ") ? "): " : ": ") : text,
                 line);
    } else if (consume(text, "build failed (first 300 chars): ")) {
      if (!error_) {
        read_error(text, line);
        error_->spares_test = true;
      }
      verdict_is_out_ = true;
    } else if (consume(text, "Starting ") && consume_suffix(text, " step")) {
      begin(text);
    } else if (consume(text, "Init completed for application name ")) {
      begin_build(text, " version ");
    } else if (consume(text, "Closing log for application name ")) {
      name_build(text, " version ");
      if (!error_ && is_any_of(step_, {"permissions", "package", "testcases"})) succeed();
      fail_if_pending();
    } else if (text.starts_with("Test failure ignored")) {
      error_.reset();
    } else if (level != "DEBUG" &&
               (text.ends_with("and output:") || text.starts_with("Output of "))) {
      rest_ = Rest::output;
    } else if (text.starts_with("running cmd: ") || text.starts_with("Running '")) {
      sink().survive({});
    }
  }

  void read_console(std::string_view text, const Line& line) {
    is_version_5_ = is_version_5_ || contains(text, "(took < 1 sec)");
    if (consume(text, "building and installing ")) {
      begin_build(before(text, "..."), "/");
    } else if (consume(text, "FAILED: Installation ended unsuccessfully")) {
      if (text.starts_with(" (build directory")) text = text.substr(text.find(')') + 1);
      consume(text, ": ");
      const bool is_cut = consume(text, "build failed (first 300 chars): ");
      read_error(text, line);
      error_->spares_test = is_cut;
      verdict_is_out_ = true;
    } else if (text.starts_with("COMPLETED: Installation ended")) {
      succeed();
    } else if (const std::string_view step = step_announced_by(text); !step.empty()) {
      begin(step == "extract" && !is_version_5_ ? "source" : step);
    }
  }

  void read_error(std::string_view text, const Line& line) {
    static const Pattern version_4(R"re(^cmd "(.*)" exited with exit code \d+)re");
    static const Pattern version_5(R"(^shell command '(.*)' failed .*in (\w+) step)");
    text = without_trailers(text);
    error_ = make_clue(text, line.number, Strength::status, Kind::build, "easybuild");
    rest_ = Rest::output;
    if (const auto command = version_4.find(text)) {
      build().failed_command = trim((*command)[1]);
    } else if (const auto brief = version_5.find(text)) {
      if (build().failed_command.empty()) build().failed_command = (*brief)[1];
      sink().log().step()->name = (*brief)[2];
    } else {
      error_->strength = Strength::fatal;
      if (is_any_of(step_, {"fetch", "source"})) error_->kind = Kind::dependency;
      rest_ = Rest::message;
    }
  }

  void name_build(std::string_view text, std::string_view separator) {
    build().software = consume_until(text, separator);
    build().version = text;
  }

  void begin_build(std::string_view text, std::string_view separator) {
    failed_before_ = sink().log().tally().any_failed;
    if (!has_failed_) name_build(text, separator);
  }

  void begin(std::string_view step) {
    error_.reset();
    step_ = step;
    sink().begin_step({.name = step_});
  }

  void succeed() {
    sink().begin_step({.name = outer_step_});
    sink().log().tally().any_failed = failed_before_;
    sink().log().tally().any_passed = true;
    if (!has_failed_) build().failed_command.clear();
  }

  void fail_if_pending() {
    verdict_is_out_ = false;
    if (!error_) return;
    sink().add(*std::exchange(error_, std::nullopt));
    sink().fail_step();
    sink().log().tally().any_failed = has_failed_ = true;
  }

  bool is_active_ = false;
  bool is_version_5_ = false;
  bool verdict_is_out_ = false;
  bool has_failed_ = false;
  bool failed_before_ = false;
  Rest rest_ = Rest::output;
  std::string step_;
  std::string outer_step_;
  std::optional<Clue> error_;
};

}  // namespace

Format easybuild_format() {
  return {"easybuild",
          Layer::carrier,
          {"easyblock.py:", "build_log.py:", "run.py:", "== processing EasyBuild", "== building",
           "== configuring", "== testing", "== sanity checking", ": Installation ended"},
          make_parser<EasyBuild>};
}

}  // namespace faultline
