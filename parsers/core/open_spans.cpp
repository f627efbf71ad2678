#include "parsers/core/open_spans.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

/// Most checkers print a place and a complaint. Anywhere in a log that is too common to mean much,
/// but among a step's last lines it says more than the rest.
void notice_complaint(Clue& output) {
  static const Pattern complaint(
      R"(^(?P<file>(?:[A-Z]:)?[^\s:]*(?:\.[A-Za-z]\w*|file)):(?P<line>\d+)(?::[\d-]+:? *|:? +)(?P<gist>[\w"'`(\[-].* .*[^:])$)");
  static const Pattern aside(
      R"(:\d+:? +(warning|note|\w+Warning): |:\d+:in |^[\w.-]+\.(com|org|net|io):)");
  const std::string_view text = output.message.text;
  if (!aside.matches(text) && take_groups(complaint, text, output.message)) {
    output.strength = Strength::vague;
  }
}

bool is_runner(std::size_t format) { return all_formats()[format].layer == Layer::runner; }

}  // namespace

OpenSpans::OpenSpans(LogState& log_state, ClueList& clues, const RuleBook& rules, SpanPtr parent)
    : log_state_(log_state), clues_(clues), rules_(rules), runners_(all_formats().size()) {
  const bool is_main = !parent;
  stack_.push_back({log_state_.open(
      {.level = is_main ? Span::Level::log : Span::Level::program, .parent = std::move(parent)})});
  if (is_main) begin_job("");
}

void OpenSpans::add(Clue clue, int details) {
  if (clue.line == 0) clue.line = line_;
  clue.position = log_state_.position();
  // The rules see a runner's closing count only after the runner has ended its span on it.
  const bool is_runners_count =
      clue.strength == Strength::output && last_runner_ && last_runner_->end_line == clue.line;
  clue.span = is_runners_count ? last_runner_ : top();
  // Two exit codes are one problem only if they come from the same step.
  if (clue.message.site.empty()) clue.message.site = clue.span->step().name;
  if (clue.strength != Strength::fatal) log_state_.excerpts().want(clue.line);
  if (clue.is_only_a_guess) return clues_.add_guess(std::move(clue));
  clues_.add(std::move(clue), details);
}

void OpenSpans::begin_job(std::string_view name) {
  // A job's name may be known a few lines before its first line is.
  const std::string kept_name(name.empty() && stack_.size() > 1 ? stack_[1].span->name : name);
  end_job();
  push({.level = Span::Level::job, .name = kept_name}, std::nullopt, clues_.mark());
  push({.level = Span::Level::step}, std::nullopt, clues_.mark());
}

void OpenSpans::conclude_job(Outcome outcome) {
  if (job_outcome_ != Outcome::failed) job_outcome_ = outcome;
}

void OpenSpans::end_job() {
  end_step(Outcome::unknown);
  if (top()->level == Span::Level::job) pop({std::exchange(job_outcome_, Outcome::unknown)});
}

void OpenSpans::begin_step(std::string_view name, bool is_cleanup) {
  constexpr std::size_t max_name_bytes = 200;
  const bool follows_cleanup = top()->is_cleanup;
  // If the job is known to have failed and no step says so, the last real one is the suspect.
  if (is_cleanup && !follows_cleanup) keep_last_output();
  end_step(Outcome::passed);
  push({.level = Span::Level::step,
        .name = std::string(clip(name, max_name_bytes)),
        .is_cleanup = is_cleanup || follows_cleanup},
       std::nullopt, clues_.mark());
  if (const auto& on_step = log_state_.options().on_step) on_step(top()->name);
}

void OpenSpans::name_step(std::string_view name) {
  const auto step = std::ranges::find_if(stack_, [](const Open& open) {
    return !open.owner && open.span->level == Span::Level::step;
  });
  if (step != stack_.end() && step->span->name.empty()) step->span->name = name;
}

void OpenSpans::fail_step(std::string_view name) {
  name_step(name);
  conclude_job(Outcome::failed);
  Span& step = *top();
  if (!is_in_step() || step.outcome == Outcome::failed) return;
  keep_last_output();
  step.outcome = Outcome::failed;
  step.end = log_state_.position();
  step.end_line = line_;
}

void OpenSpans::end_step(Outcome otherwise) {
  const Ending ending = std::exchange(step_ending_, std::nullopt).value_or(Ending{otherwise});
  if (!is_in_step()) return;
  if (ending.outcome == Outcome::unknown && top()->outcome != Outcome::failed) keep_last_output();
  pop(ending);
}

void OpenSpans::begin(std::size_t format, Span span, Mark start) {
  if (is_runner(format)) {
    if (runners_[format]) end(format, {});
    span.runs_tests = true;
    runners_[format] = Open{open(std::move(span), format), start, format};
    return;
  }
  push(std::move(span), format, start);
  const auto& on_step = log_state_.options().on_step;
  if (on_step && top()->level == Span::Level::step) on_step(top()->name);
}

void OpenSpans::end(std::size_t format, const Ending& ending) {
  for_tests_of(format);
  if (is_runner(format)) {
    const Open program = *std::exchange(runners_[format], std::nullopt);
    clues_.move_into(program.span, program.start);
    last_runner_ = program.span;
    return close(program, ending);
  }
  while (top_owner() != format) pop({});
  if (ending.outcome == Outcome::failed) keep_last_output();
  pop(ending);
}

void OpenSpans::announce_retry() {
  // A word of retrying that is further from a failure is more likely to be about a download.
  constexpr LineNumber max_distance = 20;
  is_retry_announced_ = last_failure_line_ && line_ <= *last_failure_line_ + max_distance;
}

const Span* OpenSpans::innermost_of(std::size_t format) const {
  if (is_runner(format)) return runners_[format] ? runners_[format]->span.get() : nullptr;
  const auto found = std::ranges::find(stack_.rbegin(), stack_.rend(), format, &Open::owner);
  return found == stack_.rend() ? nullptr : found->span.get();
}

const SpanPtr& OpenSpans::for_tests_of(std::size_t format) {
  if (innermost_of(format) == nullptr) begin(format, {}, clues_.mark());
  if (is_runner(format)) return runners_[format]->span;
  return std::ranges::find(stack_.rbegin(), stack_.rend(), format, &Open::owner)->span;
}

void OpenSpans::end_all(SpanPtr parent) {
  end_job();
  root()->parent = std::move(parent);
  log_state_.close(root(), {job_outcome_}, line_);
}

SpanPtr OpenSpans::open(Span span, std::optional<std::size_t> owner) {
  span.parent = top();
  if (owner) span.format = all_formats()[*owner].name;
  if (std::exchange(is_retry_announced_, false) && span.level == Span::Level::program) {
    span.attempt = Span::Attempt::retry;
  }
  return log_state_.open(std::move(span));
}

void OpenSpans::push(Span span, std::optional<std::size_t> owner, Mark start) {
  stack_.push_back({open(std::move(span), owner), start, owner});
}

void OpenSpans::pop(const Ending& ending) {
  const Open open = std::move(stack_.back());
  stack_.pop_back();
  if (ending.outcome == Outcome::passed) clues_.mark_survived(open.start);
  close(open, ending);
}

void OpenSpans::close(const Open& open, const Ending& ending) {
  log_state_.close(open.span, ending, line_);
  const bool failed = open.span->outcome == Outcome::failed || ending.cut_short;
  last_failure_line_ = failed ? std::optional(line_) : std::nullopt;
  if (failed && !open.span->failures.empty()) drop_last_output();
}

void OpenSpans::keep_last_output() {
  const Mark since{std::max(top_start().tick, std::exchange(output_kept_, clues_.mark()).tick)};
  for (Clue& output : clues_.last_output(since)) {
    const Rule* discounting = rules_.discounting(output.message.text, nullptr);
    if (discounting != nullptr && discounting->effect == Rule::Effect::ignore) continue;
    notice_complaint(output);
    output.span = top();
    log_state_.excerpts().want(output.line);
    if (discounting != nullptr) output.harmless = discounting->harmless;
    if (output.harmless == Harmless::no || output.harmless == Harmless::warning) {
      clues_.add(std::move(output), no_details);
    } else {
      clues_.add_guess(std::move(output));
    }
  }
}

}  // namespace faultline
