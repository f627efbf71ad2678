#include "parsers/formats/pytest_lines.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/figures.h"

namespace faultline::pytest {
namespace {

/// Removes a status word. Subtests add their description to it, and one plugin prints a tuple.
std::optional<Status> consume_status(std::string_view& text) {
  std::string_view rest = text;
  const bool is_tuple = consume(rest, "('");
  const std::string_view word = consume_while(rest, is_upper);
  std::optional<Status> status;
  if (is_any_of(word, {"PASSED", "XPASS"})) status = Status::passed;
  if (is_any_of(word, {"FAILED", "SUBFAIL", "SUBFAILED"})) status = Status::failed;
  if (is_any_of(word, {"SKIPPED", "XFAIL"})) status = Status::skipped;
  if (is_any_of(word, {"SUBPASS", "SUBPASSED", "SUBSKIP", "SUBSKIPPED"})) status = Status::other;
  if (word == "ERROR") status = Status::error;
  if (word == "RERUN") status = Status::rerun;
  if (!status) return std::nullopt;
  if (is_tuple) consume_until(rest, "})");
  if (!rest.empty() && rest.front() != ' ' && !word.starts_with("SUB")) return std::nullopt;
  text = rest;
  return status;
}

/// The status after an id. With -s the test's first words stand there, and may begin "ERROR ...".
std::optional<Status> verdict_in(std::string_view text) {
  const bool is_subtest = text.starts_with("SUB");
  const std::optional<Status> status = consume_status(text);
  const bool is_bad = status == Status::failed || status == Status::error;
  const bool goes_on = !text.empty() && !starts_with_any(trim_left(text), {"[", "("});
  return is_bad && goes_on && !is_subtest ? std::nullopt : status;
}

/// Removes `[ 50%]`, `[3/10]` and `[0.01s]` from the end.
Duration consume_brackets(std::string_view& text) {
  Duration duration;
  while (text.ends_with(']')) {
    const std::size_t open = text.rfind('[');
    if (open == npos || (open > 0 && text[open - 1] != ' ')) break;
    std::string_view inside = text.substr(open + 1, text.size() - open - 2);
    if (inside.empty() || inside.find_first_not_of(" 0123456789./%s") != npos) break;
    if (consume_suffix(inside, "s")) duration = parse_seconds(inside);
    text = trim_right(text.substr(0, open));
  }
  return duration;
}

/// Whether the text could be all of a node id.
bool looks_whole(std::string_view id) { return !contains(id, "[") || id.ends_with(']'); }

/// The length of the path, if the text starts with `path.ext::`.
std::size_t path_size(std::string_view text) {
  const std::size_t size = find_in(text, "::");
  if (size == npos || size == 0 || is_blank(text.front())) return npos;
  const std::string_view path = text.substr(0, size);
  const std::string_view name = file_name_of(path);
  const bool is_path = contains(name, ".") && !contains(name, " ") &&
                       (!contains(path, " ") || contains(before(path, " "), "/"));
  return is_path ? size : npos;
}

}  // namespace

std::optional<Banner> parse_banner(std::string_view text, char rail) {
  if (text.size() < 5 || text.front() != rail || text.back() != rail) return std::nullopt;
  const std::size_t first = text.find_first_not_of(rail);
  const std::size_t last = text.find_last_not_of(rail);
  if (first == npos || last <= first + 1 || text[first] != ' ' || text[last] != ' ') {
    return std::nullopt;
  }
  const std::string_view title = text.substr(first + 1, last - first - 1);
  if (title.starts_with("_ _")) return std::nullopt;  // the rule between two frames
  const auto width = text.size() - std::ranges::count_if(text, is_utf8_continuation);
  return Banner{title, width, first > 1};
}

std::optional<Totals> parse_totals(std::string_view text) {
  static const Pattern totals(
      R"(^(?:no tests ran|(?:\d+ [a-z ]+, )*\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed)"
      R"(|warnings?|errors?|rerun|subtests? [a-z]+|[a-z]+ed)) in [\d.]+(?:s| seconds)(?: \(.*\))?$)");
  if (text.empty() || (!is_digit(text.front()) && text.front() != 'n') || !totals.matches(text)) {
    return std::nullopt;
  }
  return Totals{.passed = count_before(text, " passed"),
                .failed = count_before(text, " failed"),
                .errors = count_before(text, " error"),
                .skipped = count_before(text, " skipped")};
}

std::optional<Progress> parse_progress(std::string_view text) {
  if (text.starts_with("[gw")) {
    consume_until(text, "] ");
    if (text.starts_with('[')) consume_until(text, "] ");
    const auto summary = parse_summary(text);
    if (!summary) return std::nullopt;
    return Progress{.id = before(summary->rest, " <- "), .status = summary->status};
  }
  const std::size_t path = path_size(text);
  if (path == npos) return std::nullopt;
  const Duration duration = consume_brackets(text);
  std::optional<Progress> running;
  for (std::size_t end = text.find(' ', path); end != npos; end = text.find(' ', end + 1)) {
    const std::string_view id = text.substr(0, end);
    if (!looks_whole(id)) continue;
    std::string_view rest = text.substr(end + 1);
    if (consume(rest, "<- ")) consume_until(rest, " ");
    if (!running) running = {.id = id, .output = rest};
    if (const auto status = verdict_in(rest)) return Progress{id, status, {}, duration};
    if (!id.ends_with(']')) break;
  }
  if (running) running->status = parse_late_status(running->output);
  return running ? running : Progress{.id = text};
}

std::optional<Status> parse_late_status(std::string_view text) {
  consume_brackets(text);
  if (std::string_view whole = text; const auto status = consume_status(whole)) {
    if (whole.empty() || whole.starts_with(" (")) return status;
  }
  // Output that lacks its line end runs into the status.
  for (std::string_view word : {"PASSED", "FAILED"}) {
    if (consume_suffix(text, word) && !text.ends_with(' ')) return consume_status(word);
  }
  return std::nullopt;
}

std::optional<SummaryLine> parse_summary(std::string_view text) {
  const bool is_subtest = text.starts_with("SUB");
  const auto status = consume_status(text);
  if (!status || text.empty()) return std::nullopt;
  Duration duration;
  if (is_subtest && text.front() != ' ') {
    // Its description, which may hold anything, ends where the path starts.
    const std::size_t start = before(text, "::").rfind(' ');
    text.remove_prefix(start == npos ? 0 : start);
  } else if (text.starts_with(" [") && before(text, "]").ends_with('s')) {
    duration = parse_seconds(before(text.substr(2), "s]"));
    text = after(text, "]");
  }
  text = trim_left(text);
  const std::string_view head = before(text, " - ");
  const bool is_module = *status == Status::error && !contains(head, " ") &&
                         (contains(head, "/") || head.ends_with(".py"));
  if (path_size(text) == npos && !is_module) return std::nullopt;
  return SummaryLine{*status, text, duration};
}

std::pair<std::string_view, std::string_view> split_summary(
    std::string_view rest, const std::function<bool(std::string_view)>& is_known) {
  constexpr int max_tries = 16;
  std::size_t best = npos;
  std::size_t end = 0;
  for (int tries = 0; end < rest.size() && tries < max_tries; ++tries) {
    end = std::min(rest.find(" - ", end + 1), rest.size());
    const std::string_view id = rest.substr(0, end);
    if (is_known(id)) {
      best = end;
      break;
    }
    // If the next piece closes a bracket that it did not open, the id goes on.
    const std::string_view next = before(rest.substr(std::min(end + 3, rest.size())), " - ");
    const bool goes_on =
        next.ends_with(']') && std::ranges::count(next, ']') > std::ranges::count(next, '[');
    if (best == npos && looks_whole(id) && !(goes_on && id.ends_with(']'))) best = end;
  }
  best = std::min(best, rest.size());
  return {rest.substr(0, best), rest.substr(std::min(best + 3, rest.size()))};
}

std::string title_of(std::string_view id) {
  const std::string_view name = after(id, "::");
  if (name.empty()) return std::string(id);
  const std::string_view base = before(name, "[");
  return replace_all(base, "::", ".").append(name.substr(base.size()));
}

}  // namespace faultline::pytest
