// EasyBuild 4 and 5: the log file, whose entries start "== <time> <source> <LEVEL>", and the
// console, whose lines start "== ". A failed command's output appears once whole and again cut to
// 300 characters; only its first appearance is shown to the parsers inside. An ERROR entry may be
// caught and ignored, so it fails the build only if no further step starts.

#include <array>

#include "base/pattern.h"
#include "base/text.h"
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
      if (!found && !is_active_ && !opens_console(text.substr(3))) return Next::await_trigger;
      begin_entry();
      if (found) {
        read_entry((*found)[1], (*found)[2], line);
      } else {
        read_console(text.substr(3), line);
      }
      return Next::capture;
    }
    if (text.starts_with("EasyBuild crashed! ")) {
      sink().recognise();
      crash_start_ = sink().mark();
      rest_ = Rest::output;
      return Next::capture;
    }
    if (!is_active_) return Next::await_trigger;

    if (rest_ == Rest::summary && trim_left(text).starts_with("* [")) {
      read_summary(trim_left(text), line);
      return Next::capture;
    }
    if (checks_sanity_ && read_failed_check(text, line)) return Next::capture;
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
      build_.failed_command = trim(after(text, "->"));
    } else if (rest_ == Rest::message && !without_trailers(text).empty()) {
      error_->message.append(without_trailers(text));
    }
    const bool is_output = rest_ == Rest::output && !trim_left(text).starts_with("(at easybuild/");
    return is_output ? Next::read_on : Next::capture;
  }

  void finish() override {
    end_check();
    take_crash();
    if (!error_ && crash_) error_ = std::exchange(crash_, std::nullopt);
    fail_if_pending();
    if (!step_.empty()) {
      sink().add(make_clue(concat({"The log ends in the middle of the ", step_, " step"}), 0,
                           Strength::output, Kind::other, "easybuild"));
      end_step({.cut_short = true});
    }
    end_build(Outcome::unknown);
  }

 private:
  /// What the lines up to the next entry are.
  enum class Rest : std::uint8_t { output, message, repetition, paragraph, summary };

  static bool opens_console(std::string_view text) {
    return starts_with_any(text, {"processing EasyBuild", "building and installing",
                                  "FAILED: Installation", "COMPLETED: Installation"}) ||
           is_any_of(text, {"configuring...", "building...", "testing...", "sanity checking..."});
  }

  void begin_entry() {
    if (!std::exchange(is_active_, true)) sink().recognise();
    end_check();
    checks_sanity_ = false;
    take_crash();
    if (verdict_is_out_) fail_if_pending();
    if (rest_ == Rest::output) sink().end_output();
    rest_ = Rest::output;
  }

  /// The traceback of a crash is on standard error, so it may come before all of the console.
  void take_crash() {
    if (!crash_start_) return;
    sink().end_output();
    crash_ = sink().claim(*std::exchange(crash_start_, std::nullopt));
    if (crash_) crash_->strength = Strength::fatal;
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
    } else if (text == "Summary:") {
      rest_ = Rest::summary;
    } else if (text.starts_with("Test failure ignored")) {
      error_.reset();
    } else if (level != "DEBUG" &&
               (text.ends_with("and output:") || text.starts_with("Output of "))) {
      rest_ = Rest::output;
    } else if (text.starts_with("running cmd: ") || text.starts_with("Running '")) {
      sink().mark_survived(step_start_);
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
    } else if (text == "Summary:") {
      rest_ = Rest::summary;
    } else if (const std::string_view step = step_announced_by(text); !step.empty()) {
      begin(step == "extract" && !is_version_5_ ? "source" : step);
    }
  }

  /// A build that crashed has no other verdict.
  void read_summary(std::string_view text, const Line& line) {
    if (!text.starts_with("* [FAILED]") || (has_failed_ && step_.empty())) return;
    if (!error_) error_ = std::exchange(crash_, std::nullopt);
    if (!error_) {
      error_ = make_clue(text.substr(2), line.number, Strength::status, Kind::build, "easybuild");
    }
    fail_if_pending();
  }

  void read_error(std::string_view text, const Line& line) {
    static const Pattern version_4(R"re(^cmd "(.*)" exited with exit code \d+)re");
    static const Pattern version_5(R"(^shell command '(.*)' failed .*in (\w+) step)");
    text = without_trailers(text);
    error_ = make_clue(text, line.number, Strength::status, Kind::build, "easybuild");
    rest_ = Rest::output;
    if (const auto command = version_4.find(text)) {
      build_.failed_command = trim((*command)[1]);
    } else if (const auto brief = version_5.find(text)) {
      if (build_.failed_command.empty()) build_.failed_command = (*brief)[1];
      named_step_ = (*brief)[2];
    } else {
      error_->strength = Strength::fatal;
      if (is_any_of(step_, {"fetch", "source"})) error_->kind = Kind::dependency;
      rest_ = Rest::message;
      checks_sanity_ = text.starts_with("Sanity check failed: ");
    }
    // Unless it names a missing file or the like, it only sums up what was printed before it.
    const bool heads_extensions = contains(text, ": extensions sanity check failed");
    error_->is_verdict = !checks_sanity_ || heads_extensions;
    if (heads_extensions) error_->strength = Strength::status;
  }

  /// After the first, each check that failed starts a line, and is a failure of its own.
  bool read_failed_check(std::string_view text, const Line& line) {
    static const Pattern extension(R"(^failing sanity check for '(.+?)' extension: )");
    static const Pattern other(
        R"(^(no (file|\(non-empty\) directory) found at|sanity check command) )");
    text = without_trailers(text);
    const auto name = extension.find(text);
    if (!name && !other.matches(text)) {
      if (!text.starts_with("extensions sanity check failed for ")) return false;
      end_check();
      return true;
    }
    end_check();
    sink().begin_span({.name = name ? concat({"extension ", (*name)[1]}) : ""});
    // What the extension printed says more, if it printed anything.
    sink().add(make_clue(text, line.number, name ? Strength::vague : Strength::fatal, Kind::build,
                         "easybuild"));
    is_in_check_ = true;
    rest_ = Rest::output;
    return true;
  }

  void end_check() {
    if (std::exchange(is_in_check_, false)) sink().end_span({Outcome::failed});
  }

  void name_build(std::string_view text, std::string_view separator) {
    build_.software = consume_until(text, separator);
    build_.version = text;
    sink().describe_build(build_, /*failed=*/false);
  }

  void begin_build(std::string_view text, std::string_view separator) {
    // The log file and the console may both announce the same build.
    if (!step_.empty()) {
      fail_if_pending();
      end_step({});
      end_build(Outcome::unknown);
    }
    build_ = {};
    has_failed_ = false;
    name_build(text, separator);
  }

  void begin(std::string_view step) {
    error_.reset();
    end_step({Outcome::passed});
    begin_step(step);
  }

  void begin_step(std::string_view step) {
    if (!sink().has_span()) sink().begin_span({.name = build_.software});
    step_ = step;
    sink().begin_span({.level = Span::Level::step, .name = step_});
    step_start_ = sink().mark();
  }

  void end_step(const Ending& ending) {
    if (!std::exchange(step_, {}).empty()) sink().end_span(ending);
  }

  void end_build(Outcome outcome) {
    if (build_ != Build{}) sink().describe_build(build_, outcome == Outcome::failed);
    if (sink().has_span() || outcome != Outcome::unknown) sink().end_span({outcome});
  }

  void succeed() {
    error_.reset();
    build_.failed_command.clear();
    end_step({Outcome::passed});
    end_build(Outcome::passed);
  }

  void fail_if_pending() {
    verdict_is_out_ = false;
    if (!error_) return;
    if (has_failed_ && !sink().has_span()) return error_.reset();  // the same verdict again
    if (sink().has_span()) {
      sink().add(*std::exchange(error_, std::nullopt));
      end_step({Outcome::failed});
      end_build(Outcome::failed);
    } else {
      // An excerpt may start after its step has, so what it printed is in the span around it.
      sink().describe_build(build_, /*failed=*/true);
      sink().fail_step(*std::exchange(error_, std::nullopt), named_step_);
    }
    has_failed_ = true;
  }

  bool is_active_ = false;
  bool is_version_5_ = false;
  bool verdict_is_out_ = false;
  bool has_failed_ = false;
  bool checks_sanity_ = false;  // the present entry lists the checks that failed
  bool is_in_check_ = false;
  Rest rest_ = Rest::output;
  Build build_;
  std::string step_;        // the open step, or empty
  std::string named_step_;  // the step that the error names
  Mark step_start_;
  std::optional<Clue> error_;
  std::optional<Mark> crash_start_;
  std::optional<Clue> crash_;
};

}  // namespace

Format easybuild_format() {
  return {"easybuild",
          Layer::driver,
          {"easyblock.py:", "build_log.py:", "run.py:", "== processing EasyBuild", "== building",
           "== configuring", "== testing", "== sanity checking", ": Installation ended",
           "EasyBuild crashed! "},
          make_parser<EasyBuild>};
}

}  // namespace faultline
