#include "parsers/formats/pytest_session.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline::pytest {
namespace {

/// Beyond these a session's failures are only counted.
constexpr std::size_t max_mentions = 250'000;
constexpr std::size_t max_withheld = 20'000;

template <typename Item>
void add_capped(std::vector<Item>& items, Item item, std::size_t cap = max_mentions) {
  if (items.size() < cap) items.push_back(std::move(item));
}

Mention mention_of(const SummaryLine& summary, const Line& line) {
  constexpr std::size_t max_bytes = 2 * Message::max_bytes;
  return {summary.status, std::string(clip(summary.rest, max_bytes)), line.number,
          summary.duration};
}

}  // namespace

Session::Session(Sink sink, Role role, std::size_t header_width)
    : sink_(sink),
      role_(role),
      start_(sink.mark_before()),
      width_(header_width),
      has_header_(header_width != 0),
      running_since_(start_) {}

void Session::read(const Line& line) {
  ++lines_read_;
  if (read_banner(line)) return;
  if (!has_header_ && read_totals(line.text, line)) return;
  if (phase_ == Phase::sections) return read_section(line);
  if (phase_ == Phase::durations) return read_duration(line.text);
  if (phase_ == Phase::other) return;

  // A log that starts part-way has summary lines with no banner above them.
  if (phase_ == Phase::summary || !has_header_) {
    if (const auto summary = parse_summary(line.text)) {
      if (summary->status == Status::passed) return record(summary->rest, Status::passed, {}, 0);
      if (summary->status == Status::skipped || summary->status == Status::other) return;
      if (summary->status == Status::error && phase_ == Phase::summary) {
        completion_.read_error(before(summary->rest, " - "));
      }
      return add_capped(evidence_.summary, mention_of(*summary, line));
    }
  }
  if (phase_ == Phase::running) read_progress(line);
}

/// pytest draws all its banners to one width; what a test prints seldom has the same.
bool Session::is_own(const Banner& banner) const {
  constexpr std::size_t slack = 4;
  if (width_ == 0 || (phase_ != Phase::running && !is_captured_)) return true;
  return banner.width + slack >= width_ && (banner.width <= width_ + slack || !banner.fills_line);
}

bool Session::repeats_banner(std::string_view text) const {
  if (!is_captured_ || sections_status_ == Status::error) return false;
  const auto banner = parse_banner(text, '=');
  return banner && is_any_of(banner->title, {"FAILURES", "ERRORS"}) &&
         sections_status_ == Status::failed;
}

bool Session::read_banner(const Line& line) {
  if (const auto stop = parse_banner(line.text, '!'); stop && (!is_captured_ || is_own(*stop))) {
    // In captured output it is this session's only if its totals come next.
    if (is_captured_) {
      captured_interruption_ = lines_read_;
      return true;
    }
    completion_.read_interruption(stop->title);
    if (stop->title == "KeyboardInterrupt" || stop->title.starts_with("_pytest.outcomes.Exit")) {
      own_trouble_ = make_clue(stop->title, line.number, Strength::fatal, Kind::other, "pytest");
    }
    return true;
  }
  const auto banner = parse_banner(line.text, '=');
  if (!banner || !is_own(*banner)) return false;
  const std::string_view title = banner->title;
  if (read_totals(title, line)) return true;
  if (title.starts_with("xdist: maximum crashed workers")) completion_.read_interruption(title);

  Phase next = Phase::other;
  if (is_any_of(title, {"FAILURES", "ERRORS", "RERUNS", "PASSES", "XFAILURES", "XPASSES"})) {
    next = Phase::sections;
  } else if (title.ends_with("test summary info")) {
    next = Phase::summary;
  } else if (title.starts_with("slowest ")) {
    next = Phase::durations;
  } else if (!title.starts_with("warnings summary") && (phase_ == Phase::running || is_captured_)) {
    return false;
  }

  close_section();
  if (phase_ == Phase::running) {
    evidence_.summary.clear();  // tests printed those
    if (!running_.empty() && !has_crashed_) {
      keep_printed_error();  // its status was lost in its output
    }
    if (has_crashed_) {
      evidence_.crashes = sink_.claim_all(start_);
      std::erase_if(evidence_.crashes, [](const Clue& clue) { return !clue.is_death(); });
    }
    running_.clear();
  }
  phase_ = next;
  width_ = banner->fills_line ? banner->width : width_;
  has_summary_banner_ = has_summary_banner_ || next == Phase::summary;
  sections_status_ = Status::other;
  if (title == "FAILURES") sections_status_ = Status::failed;
  if (title == "ERRORS") sections_status_ = Status::error;
  if (title == "RERUNS") sections_status_ = Status::rerun;
  return true;
}

bool Session::read_totals(std::string_view text, const Line& line) {
  const std::optional<Totals> totals = parse_totals(text);
  if (!totals) return false;
  const bool denies_failure = totals->failed + totals->errors == 0;
  if (is_captured_ && denies_failure && section_ && section_->status != Status::rerun) return false;

  close_section();
  evidence_.totals = totals;
  completion_.read_totals(text);
  if (captured_interruption_ != 0 && captured_interruption_ + 1 == lines_read_) {
    completion_.read_interruption("");
  }
  if (error_.has_exception()) {
    own_trouble_ = Clue{.message = error_.message(),
                        .line = error_.line(),
                        .strength = Strength::fatal,
                        .rule = "pytest"};
    completion_.read_interruption("");
  } else if (!own_trouble_ && *totals == Totals{} && !contains(text, " x")) {
    own_trouble_ = make_clue(text, line.number, Strength::error, Kind::other, "pytest");
    own_trouble_->hint = "No test ran, for which pytest exits with 5.";
  }
  return true;
}

void Session::read_progress(const Line& line) {
  std::string_view text = line.text;
  completion_.read_progress(text);
  if (const auto progress = parse_progress(text)) {
    if (progress->status) {
      return record(progress->id, *progress->status, progress->duration, line.number);
    }
    running_ = progress->id;
    running_output_ = clip(progress->output, 8);
    running_since_ = sink_.mark_before();
  } else if (consume(text, "INTERNALERROR> ")) {
    return error_.read(text, line.number);
  } else if (const auto heading = has_header_ ? std::nullopt : parse_banner(text, '_');
             heading && contains(to_lower(heading->title), "test")) {
    phase_ = Phase::sections;  // an excerpt that starts at a failure
    return open_section(heading->title);
  } else if (has_header_ && interpreter_.empty() && text.starts_with("platform ")) {
    const std::string_view version = after(before(text, ","), " -- ");
    interpreter_ = version.substr(0, version.find('.', version.find('.') + 1));
  } else if (role_ == Role::outermost && text.starts_with("run-last-failure: rerun previous ")) {
    sink_.announce_retry();
  } else if (!running_.empty()) {
    // A narrow terminal may have wrapped the status in the middle.
    auto status = parse_late_status(text);
    if (!status && !running_output_.empty()) {
      status = parse_late_status(std::exchange(running_output_, {}).append(clip(text, 80)));
    }
    if (status) record(std::string(running_), *status, {}, line.number);
  }
  has_crashed_ = has_crashed_ || contains_any(text, {"Fatal Python error", "+ Timeout +"});
}

void Session::record(std::string_view id, Status status, Duration duration, LineNumber line) {
  if (status == Status::other) return;
  if (line != 0 && status != Status::rerun) completion_.count_result();
  if (status == Status::passed || status == Status::skipped) {
    const TestStatus result = status == Status::passed ? TestStatus::passed : TestStatus::skipped;
    if (role_ == Role::outermost) {
      report_result({std::string(id), result, duration});
    } else {
      add_capped(withheld_, {std::string(id), result, duration}, max_withheld);
    }
  } else {
    add_capped(evidence_.progress, {status, std::string(id), line, duration});
    if (id == running_ && !has_crashed_) keep_printed_error();
  }
  running_.clear();
  running_since_ = sink_.mark();
}

void Session::keep_printed_error() {
  std::optional<Clue> clue = sink_.claim(running_since_);
  if (clue && clue->strength >= Strength::error && evidence_.printed.size() < max_withheld) {
    evidence_.printed.emplace(running_, *std::move(clue));
  }
}

void Session::read_section(const Line& line) {
  static const Pattern one_liner(R"(^(\S.*?\.\w+:\d+): (.+))");
  const std::string_view text = line.text;
  if (const auto heading = parse_banner(text, '_'); heading && is_own(*heading)) {
    close_section();
    return open_section(heading->title);
  }
  if (const auto part = parse_banner(text, '-'); part && part->title.starts_with("Captured ")) {
    if (!std::exchange(is_captured_, true)) captured_since_ = sink_.mark();
    is_in_stderr_ =
        part->title.starts_with("Captured stderr") && !part->title.ends_with("teardown");
    return;
  }
  if (section_) {
    if (!is_captured_) error_.read(text, line.number);
    if (is_in_stderr_ && !parse_banner(text, '-')) stderr_.read(text, line.number);
  } else if (const auto found =
                 sections_status_ == Status::failed ? one_liner.find(text) : std::nullopt) {
    Failure failure{.line = line.number, .message = python_message((*found)[2], (*found)[1])};
    add_capped(evidence_.one_liners, std::move(failure));
  }
}

void Session::read_duration(std::string_view text) {
  const Duration duration = parse_seconds(consume_until(text, "s "));
  if (duration && consume(text, "call ")) {
    add_capped(durations_, {std::string(trim(text)), duration}, max_withheld);
  }
}

void Session::open_section(std::string_view title) {
  if (sections_status_ == Status::other) return;
  Status status = sections_status_;
  if (title.starts_with("ERROR ")) completion_.read_error(title);
  for (const std::string_view prefix :
       {"ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting "}) {
    if (consume(title, prefix)) status = Status::error;
  }
  consume(title, "[doctest] ");
  section_ = Section{.status = status, .title = std::string(title)};
}

void Session::close_section() {
  if (section_) {
    Failure& failure = section_->failure;
    failure.message = error_.message();
    failure.line = error_.line();
    failure.rerun = error_.rerun();
    section_->first_file = error_.first_file();
    if (const auto clue = is_captured_ ? sink_.claim(captured_since_) : std::nullopt) {
      explain(failure, *clue);
    }
    stderr_.explain(failure);
    if (is_certain() && (width_ != 0 || error_.has_exception())) {
      add_capped(evidence_.sections, *std::move(section_));
    }
    section_.reset();
    error_ = {};
    stderr_ = {};
  }
  is_captured_ = is_in_stderr_ = false;
}

/// The session stopped without its totals. A crash, a timeout or an exit code tells why.
void Session::blame_running_test() {
  if (running_.empty() && !has_crashed_) return;
  std::optional<Clue> clue = sink_.claim(running_.empty() ? start_ : running_since_);
  if (!clue) return;
  const bool stopped_it = clue->is_death() || clue->origin == Clue::Origin::exit_code;
  // With xdist several tests are running, and only the stack knows which one it was.
  const bool stack_disagrees = !clue->test.empty() && !contains(running_, after(clue->test, "::"));
  const std::string& test = running_.empty() || stack_disagrees ? clue->test : running_;
  if (!stopped_it || test.empty()) return sink_.add(*std::move(clue));
  Failure failure{.test = test, .kind = Kind::crash, .rerun = rerun_command("pytest", test)};
  explain(failure, *clue);
  sink_.fail_test(std::move(failure));
  if (!running_.empty()) completion_.count_result();
}

void Session::begin_span() {
  if (!std::exchange(has_span_, true)) sink_.begin_span({.name = interpreter_}, start_);
}

void Session::report_result(const TestResult& result) {
  if (result.status == TestStatus::skipped) return sink_.skip_test(result.name, result.duration);
  begin_span();
  sink_.pass_test(result.name, result.duration);
}

bool Session::has_ended() const {
  if (evidence_.totals) return true;
  if (has_header_) return false;
  // An excerpt may have no end, and with -qq the summary is the last of the report.
  const bool is_excerpt = !is_certain() || width_ == 0;
  const auto sections = std::ranges::count_if(
      evidence_.sections, [](const Section& section) { return section.status != Status::rerun; });
  return is_excerpt || (sections > 0 && std::ssize(evidence_.summary) >= sections);
}

void Session::report() {
  close_section();
  const std::optional<Totals> totals = evidence_.totals;
  if (totals && totals->failed + totals->errors == 0 && !has_summary_banner_) {
    evidence_.summary.clear();
  }
  const bool is_whole = has_ended();
  const std::uint64_t shown = evidence_.shown();
  std::vector<Failure> failures = reconcile(std::move(evidence_));
  if (!totals && !has_header_ && failures.empty()) return;

  sink_.recognise();
  begin_span();
  for (const TestResult& result : withheld_) report_result(result);
  if (!totals) {
    blame_running_test();
  } else if (!failures.empty() || totals->failed + totals->errors == 0) {
    // Otherwise there are no names or tracebacks, and what the tests printed is all there is.
    if (auto report = sink_.claim_passed(start_)) sink_.add(*std::move(report));
  }
  const auto named = std::ranges::count(failures, false, &Failure::flaky);
  Ending ending{.totals = totals, .shown = std::max<std::uint64_t>(shown, named)};
  completion_.describe(ending, is_whole);
  for (Failure& failure : failures) sink_.fail_test(std::move(failure));
  for (const auto& [id, duration] : durations_) sink_.set_duration(id, duration);
  sink_.end_span(ending);
  if (own_trouble_) sink_.add(*std::move(own_trouble_));
}

}  // namespace faultline::pytest
