// The Test Anything Protocol, as tape, Bats, `node --test` and others print it. A test is named
// `Suite > description`. The totals are counted here, because producers count subtests, TODO and
// SKIP each in their own way.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/tap_diagnostics.h"

namespace faultline {
namespace {

class Tap final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (result_ && read_diagnostics(line)) return Next::capture;
    close_result();
    if (!read_protocol(line) && stream_ && stream_->is_complete()) finish();
    if (result_) return Next::capture;
    return stream_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    close_result();
    if (!stream_) return;
    report_held();
    const Stream stream = *std::exchange(stream_, std::nullopt);
    if (!sink().has_span()) return;
    const bool has_failed = stream.totals.failed > 0;
    // A few lines that start with `ok` may be any program's.
    if (!stream.planned && !stream.has_version && !has_failed) return sink().end_span({});
    sink().recognise();
    const bool lacks_results = stream.seen < stream.last_number;
    Ending ending{.shown = stream.totals.failed,
                  .cut_short = stream.is_cut_short || lacks_results || !stream.is_complete(),
                  .planned = stream.is_complete() ? 0 : stream.planned.value_or(0),
                  .ran = stream.last_number,
                  .may_hide_failures = lacks_results};
    if (stream.is_complete() && !lacks_results) ending.totals = stream.totals;
    if (!ending.cut_short && !has_failed) sink().mark_survived(stream.start);
    sink().end_span(ending);
  }

 private:
  static constexpr std::size_t subtest_indent = 4;
  static constexpr std::size_t max_depth = 32;
  static constexpr std::size_t max_held = 10'000;

  /// An `ok` or `not ok` line, with the diagnostics that have followed it so far.
  struct Result {
    Failure test;
    std::size_t depth = 0;
    bool is_ok = false;
    bool is_skipped = false;
    bool is_todo = false;
    Mark start;
    TapDiagnostics diagnostics;
    /// The line that will close its YAML block, while one is open.
    std::string yaml_end;
  };

  /// A subtest's failure, which waits because its parent may turn out to be a TODO.
  struct Held {
    std::size_t depth = 0;
    Failure failure;
  };

  struct Stream {
    Mark start;
    /// The line after `TAP version`, where tape names its first test in a comment.
    LineNumber first_line = 0;
    bool has_version = false;
    bool is_cut_short = false;
    std::optional<std::uint64_t> planned;
    /// How many results the top level has shown, and the number of the last.
    std::uint64_t seen = 0;
    std::uint64_t last_number = 0;
    std::size_t last_depth = 0;
    Totals totals;
    std::vector<std::string> suites;
    /// The tape test that the results are assertions of. Empty for other producers.
    std::string tape_test;
    /// The first error in the comments since the last result, where Node.js puts standard error.
    Failure printed_error;
    std::vector<Held> held;

    bool is_complete() const { return planned && last_number >= *planned; }
  };

  void begin_stream() {
    finish();
    stream_ = Stream{.start = sink().mark_before()};
  }

  /// Returns false if the line is no part of the protocol.
  bool read_protocol(const Line& line) {
    static const Pattern plan(R"(^1\.\.(\d+)(?: *#.*)?$)");
    std::string_view text = trim_left(line.text);
    if (starts_with_any(text, {"ok ", "not ok "})) return read_result(line);
    if (line.text.starts_with("TAP version 1")) {
      begin_stream();
      stream_->has_version = true;
      stream_->first_line = line.number + 1;
    } else if (const auto found = text.starts_with("1..") ? plan.find(line.text) : std::nullopt) {
      if (!stream_ || stream_->planned) begin_stream();
      stream_->planned = to_number((*found)[1]);
    } else if (stream_ && text.starts_with("Bail out!")) {
      sink().add(make_clue(text, line.number, Strength::error, Kind::test, "tap"));
      stream_->is_cut_short = true;
      finish();
    } else if (stream_ && !stream_->is_complete() && consume(text, "# ")) {
      read_comment(text, line);
    } else {
      return false;
    }
    return true;
  }

  static std::size_t depth_of(const Line& line) {
    return std::min(indent_of(line.text) / subtest_indent, max_depth);
  }

  static std::string unescaped(std::string_view name) { return replace_all(name, "\\#", "#"); }

  void read_comment(std::string_view text, const Line& line) {
    static const Pattern error(R"(^\w*Error(?: \[\w+\])?: )");
    if (consume(text, "Subtest: ")) {
      stream_->suites.resize(depth_of(line));
      stream_->suites.push_back(unescaped(text));
      stream_->tape_test.clear();
      return;
    }
    if (line.number == stream_->first_line || !stream_->tape_test.empty()) {
      stream_->tape_test = text;
    }
    if (stream_->printed_error.line == 0 && error.matches(text)) {
      stream_->printed_error.line = line.number;
      stream_->printed_error.message.append(text);
    }
  }

  bool read_result(const Line& line) {
    static const Pattern result(
        R"(^ *(not )?ok (?:(\d+)(?: +|$))?(- )?(.*?)(?: in (\d+)ms)?(?:(?:^| )# *(?:((?i:todo|skip)).*|time=.*))?$)");
    const auto found = result.find(line.text);
    if (!found) return false;
    auto [whole, negation, digits, dash, description, time, directive, unused] = *found;
    // A result with no description starts with its directive.
    static const Pattern only_directive(R"(^# *((?i:todo|skip)))");
    if (const auto bare =
            description.starts_with('#') ? only_directive.find(description) : std::nullopt) {
      directive = (*bare)[1];
      description = {};
    }
    const std::optional<std::uint64_t> number = to_number(digits);
    const std::size_t depth = depth_of(line);
    if (!number && (!stream_ || negation.empty())) return false;
    if (!stream_ && (depth > 0 || (negation.empty() && number != 1))) return false;
    if (!stream_ || (depth == 0 && number == 1 && stream_->seen > 0)) begin_stream();
    if (!sink().has_span()) sink().begin_span({}, stream_->start);
    if (depth == 0) {
      ++stream_->seen;
      stream_->last_number = std::max(stream_->seen, number.value_or(0));
    }
    // Other producers may open with a comment too, but they use a dash or a path.
    if (!dash.empty() || description.starts_with('/')) stream_->tape_test.clear();

    result_ = Result{.test = {.test = name_at(depth, description.empty() ? digits : description),
                              .line = line.number,
                              .duration = parse_milliseconds(time)},
                     .depth = depth,
                     .is_ok = negation.empty(),
                     .is_skipped = to_lower(directive) == "skip",
                     .is_todo = to_lower(directive) == "todo",
                     .start = sink().mark_before()};
    return true;
  }

  std::string name_at(std::size_t depth, std::string_view description) {
    stream_->suites.resize(depth);
    std::string name = stream_->tape_test;
    for (const std::string& suite : stream_->suites) extend(name, " > ", suite);
    extend(name, " > ", unescaped(description));
    return name;
  }

  /// Returns false if the line is no part of the open result's diagnostics.
  bool read_diagnostics(const Line& line) {
    std::string_view text = trim_left(line.text);
    std::string& yaml_end = result_->yaml_end;
    if (line.text == yaml_end) {
      yaml_end.clear();
    } else if (!yaml_end.empty()) {
      if (!text.empty() && indent_of(line.text) < indent_of(yaml_end)) return false;
      result_->diagnostics.read_yaml(line.text, line.number);
    } else if (text == "---" && indent_of(line.text) > 0) {
      yaml_end = replace_all(line.text, "-", ".");
    } else if (!result_->is_ok && stream_->tape_test.empty() &&
               result_->diagnostics.failure_type().empty() && !text.starts_with("# Subtest: ") &&
               consume(text, "#")) {
      result_->diagnostics.read_comment(text, line.number);
    } else {
      return false;
    }
    return true;
  }

  void close_result() {
    if (!result_) return;
    const Result result = *std::exchange(result_, std::nullopt);
    const bool is_parent = std::exchange(stream_->last_depth, result.depth) > result.depth;
    const bool has_failed_subtest = settle_subtests(result);
    const std::string_view type = result.diagnostics.failure_type();
    const bool was_cancelled = type == "cancelledByParent" && result.depth > 0;
    stream_->is_cut_short |= was_cancelled || result.diagnostics.is_of_process();
    sink().claim(result.start);

    if (result.is_todo || was_cancelled || (result.is_ok && result.is_skipped)) {
      if (!is_parent) ++stream_->totals.skipped;
      sink().skip_test(result.test.test);
    } else if (result.is_ok) {
      if (!is_parent) ++stream_->totals.passed;
      if (!is_parent) sink().pass_test(result.test.test, result.test.duration);
    } else if (!has_failed_subtest || !is_any_of(type, {"", "subtestsFailed"})) {
      stream_->held.push_back({result.depth, failure_of(result)});
    }
    stream_->printed_error = {};
    if (result.depth == 0 || stream_->held.size() >= max_held) report_held();
  }

  /// Drops the failures inside `parent` if it is a TODO. Returns whether any are left.
  bool settle_subtests(const Result& parent) {
    std::vector<Held>& held = stream_->held;
    auto first = held.end();
    while (first != held.begin() && std::prev(first)->depth > parent.depth) {
      (--first)->depth = parent.depth;
    }
    if (!parent.is_todo) return first != held.end();
    held.erase(first, held.end());
    return false;
  }

  Failure failure_of(const Result& result) const {
    const TapDiagnostics& diagnostics = result.diagnostics;
    Failure failure = result.test;
    failure.message = diagnostics.message();
    failure.line = std::max(failure.line, diagnostics.line());
    if (diagnostics.failure_type() == "testTimeoutFailure") failure.kind = Kind::timeout;
    if (diagnostics.is_of_process() && stream_->printed_error.line != 0) {
      failure.message = stream_->printed_error.message;
      failure.line = stream_->printed_error.line;
    }
    // Without diagnostics, the description is all that tells one failure from another.
    if (failure.message.text.empty()) failure.message.append("not ok: " + failure.test);
    return failure;
  }

  void report_held() {
    for (Held& held : std::exchange(stream_->held, {})) {
      ++stream_->totals.failed;
      sink().fail_test(std::move(held.failure));
    }
  }

  std::optional<Stream> stream_;
  std::optional<Result> result_;  // set only while `stream_` is
};

}  // namespace

Format tap_format() {
  return {"tap", Layer::runner, {"TAP version 1", "1..", "ok 1 ", "not ok "}, make_parser<Tap>};
}

}  // namespace faultline
