#include "report/triage_text.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/pattern.h"
#include "base/text.h"
#include "model/alternatives.h"
#include "model/scope.h"
#include "report/ownership_text.h"
#include "report/terminal.h"

namespace faultline {
namespace {

constexpr std::ptrdiff_t screen_lines = 40;
constexpr std::size_t indent = 7;

struct Member {
  const LogReport* log;
  const Failure* failure;
  bool needs_scope = false;
};

using MembersByCluster = std::unordered_map<std::uint64_t, std::vector<Member>>;

/// How much is shown of one problem.
struct Limits {
  std::size_t message_lines;
  std::size_t tests;
  std::size_t clusters = 0;
};

std::string indented(std::string_view text) { return fmt::format("{:{}}{}\n", "", indent, text); }
std::string aside(std::string_view text) {
  return indented(styled(Style::faint, fit(text, indent)));
}

/// Long directories give way first, so that the end of an error stays in view.
std::string fit_message(std::string_view line) {
  static const Pattern directories(R"((^|[\s'"(=])(?:[\w.+-]*/){4,})");
  std::string text(line);
  if (fit(text, indent) != text) directories.replace(text, R"(\1.../)");
  return fit(text, indent);
}

std::string heading(std::size_t count, std::string_view title) {
  return fmt::format("\n{}  {}\n", styled(Style::red, fmt::format("{:>5}", with_commas(count))),
                     styled(Style::bold, title));
}

std::string styled_outcome(Outcome outcome) {
  constexpr std::array styles{Style::yellow, Style::green, Style::red};
  return styled(styles.at(std::size_t(outcome)), name_of(outcome));
}

std::string describe_early_stops(const LogReport& log) {
  constexpr std::size_t max_listed = 3;
  const std::span stops(log.early_stops);
  std::string text;
  for (const EarlyStop& stop : stops.first(std::min(stops.size(), max_listed))) {
    std::string line = stop.failure_line != 0
                           ? fmt::format("it stopped at the failure on line {}", stop.failure_line)
                           : fmt::format("a program stops short at line {}", stop.line);
    if (stops.size() > 1 && !stop.scope.empty()) line += ", in " + stop.scope;
    text +=
        styled(Style::yellow, fit(concat({"  Partial: ", line, "; ", stop.describe(), "."}), 0)) +
        '\n';
  }
  if (stops.size() <= max_listed) return text;
  return text +
         styled(Style::yellow, fmt::format("  Partial: {} stopped early too.",
                                           counted(stops.size() - max_listed, "more program"))) +
         '\n';
}

std::string describe_log(const LogReport& log) {
  std::string facts = fmt::format("{}", fmt::join(log.formats, " > "));
  if (log.build && !log.build->software.empty()) {
    extend(facts, "; ", log.build->software + " " + log.build->version);
  }
  if (log.reported) extend(facts, "; ", describe_totals(*log.reported));
  if (facts.empty() && log.outcome == Outcome::unknown) {
    facts = "no known format and no verdict; if the job failed, add --outcome failed";
  }
  std::string text = fmt::format(
      "{}: {}{}\n", styled(Style::bold, fit(log.file == "-" ? "standard input" : log.file, 0)),
      styled_outcome(log.outcome), facts.empty() ? "" : "  " + styled(Style::faint, fit(facts, 0)));

  if (log.unshown > 0) {
    text += styled(Style::yellow, fmt::format("  Partial: the log shows {} of {} failures.",
                                              with_commas(log.failures.size()),
                                              with_commas(log.failures.size() + log.unshown))) +
            '\n';
  }
  text += describe_early_stops(log);
  if (log.cause && log.build && !log.build->failed_command.empty()) {
    text += "  Failed command: " + fit(log.build->failed_command, 18) + '\n';
  }
  return text;
}

std::string describe_place(const Member& member, bool names_log) {
  const Failure& failure = *member.failure;
  std::string text = failure.message.location.empty() ? "" : "at " + failure.message.location;
  extend(text, ", ",
         fmt::format("line {} of {}", failure.line, names_log ? member.log->file : "the log"));
  if (failure.test.empty() && member.needs_scope) return text + ", in " + failure.scope;
  if (!failure.step.empty()) text += fmt::format(", step \"{}\"", failure.step);
  return text;
}

std::string list_tests(const std::vector<Member>& members, std::size_t limit) {
  std::string text;
  std::size_t named = 0;
  for (const auto& [log, failure, needs_scope] : members) {
    if (failure->test.empty() || named++ >= limit) continue;
    text +=
        indented(fit(needs_scope ? concat({failure->test, ", in ", failure->scope}) : failure->test,
                     indent + 8) +
                 (failure->flaky ? styled(Style::yellow, " (flaky)") : ""));
  }
  const auto inferred =
      std::ranges::count_if(members, [](const Member& member) { return member.failure->inferred; });
  std::string more = named > limit ? fmt::format("and {} more", with_commas(named - limit)) : "";
  if (inferred > 0) {
    extend(more, "; ", with_commas(inferred) + " inferred from a cut or missing message");
  }
  return more.empty() ? text : text + aside(more);
}

/// A log's cause if the cluster has one, else its first failure with a whole message.
const Member& example_of(const std::vector<Member>& members) {
  return *std::ranges::max_element(members, {}, [](const Member& member) {
    const auto& [log, failure, needs_scope] = member;
    return std::tuple(!failure->inferred, !failure->message.text.empty(),
                      log->cause && failure == &log->failures[*log->cause]);
  });
}

std::string describe_cluster(const std::vector<Member>& members, const Limits& limits,
                             bool names_log) {
  const Member& example = example_of(members);
  const Failure& failure = *example.failure;
  const auto lines = split(failure.message.text, "\n");
  const bool is_brief = limits.message_lines == 1 || failure.message.cut;
  std::string text = heading(
      members.size(), fit_message(is_brief ? failure.message.title() : failure.message.headline()));
  for (std::size_t i = 1, shown = 1; i < lines.size() && shown < limits.message_lines; ++i) {
    if (trim(lines[i]).empty()) continue;
    text += indented(fit_message(lines[i]));
    ++shown;
  }
  text += aside(describe_place(example, names_log));
  if (failure.confidence == Confidence::low) {
    text += aside("Low confidence: the log states no clear error.");
  }
  if (!is_brief) {
    for (const std::string& row : excerpt_rows(failure, *example.log)) text += aside(row);
  }
  for (const Failure& other : alternatives_to(failure, *example.log)) {
    text += aside(fmt::format("or line {}: {}", other.line, other.message.headline()));
  }
  text += list_tests(members, limits.tests);
  if (!failure.hint.empty()) text += aside(failure.hint);
  // The command is never shortened, so that it can be pasted.
  if (!failure.rerun.empty()) text += indented(styled(Style::green, "$ " + failure.rerun));
  return text;
}

/// A problem of several clusters: why they were joined, and a line for each.
std::string describe_problem(const Problem& problem, const MembersByCluster& by_cluster,
                             const Limits& limits, bool names_log) {
  const std::vector<Member>& first = by_cluster.at(problem.id);
  if (problem.clusters.size() == 1) return describe_cluster(first, limits, names_log);
  std::string text = heading(problem.failures, fit_message(problem.title));
  if (!problem.place.empty()) text += aside("start at " + problem.place);
  text += aside(concat({counted(problem.clusters.size(), "cluster"),
                        ", joined by: ", joined(problem.reasons, "; ")}));
  if (limits.tests == npos) {
    for (const std::uint64_t cluster : problem.clusters) {
      const std::string whole = describe_cluster(by_cluster.at(cluster), limits, names_log);
      for (const std::string_view line : split(whole, "\n")) {
        text += line.empty() ? "\n" : indented(line);
      }
    }
    return text;
  }
  const std::size_t listed = std::min(problem.clusters.size(), limits.clusters);
  for (const std::uint64_t cluster : std::span(problem.clusters).first(listed)) {
    const std::vector<Member>& members = by_cluster.at(cluster);
    const Failure& failure = *example_of(members).failure;
    text += indented(fit(
        fmt::format("{:>5}  {}", with_commas(members.size()), failure.message.title()), indent));
    std::string where = failure.test;
    extend(where, ", ", describe_place(example_of(members), names_log));
    text += aside(std::string(indent, ' ') + where);
  }
  if (listed > 0 && listed < problem.clusters.size()) {
    text += aside(fmt::format("and {}; --all lists them",
                              counted(problem.clusters.size() - listed, "more cluster")));
  }
  const Failure& example = *example_of(first).failure;
  if (!example.hint.empty()) text += aside(example.hint);
  if (!example.rerun.empty()) text += indented(styled(Style::green, "$ " + example.rerun));
  return text;
}

std::string describe_unclustered(const std::vector<Member>& members, const Limits& limits) {
  const auto& formats = members.front().log->formats;
  const auto has = [&](std::string_view format) {
    return std::ranges::find(formats, format) != formats.end();
  };
  std::string_view advice = "Give faultline the whole log, with the tests' output.";
  if (has("pytest")) advice = "Run pytest with --tb=short, and keep the whole log, to see why.";
  if (has("bazel")) advice = "Run Bazel with --test_output=errors to see why.";
  if (has("ctest")) advice = "Run CTest with --output-on-failure to see why.";
  return heading(members.size(), "No message in the log") + list_tests(members, limits.tests) +
         aside(advice);
}

std::string describe_logs(std::span<const LogReport> logs, std::size_t limit) {
  std::vector<const LogReport*> order;
  for (const LogReport& log : logs) order.push_back(&log);
  if (logs.size() > limit) {
    std::ranges::stable_partition(
        order, [](const LogReport* log) { return log->outcome == Outcome::failed; });
  }
  std::string text;
  for (const LogReport* log : std::span(order).first(std::min(limit, order.size()))) {
    text += describe_log(*log);
  }
  if (logs.size() <= limit) return text;
  return text +
         fmt::format("and {} more; {} of {} logs failed\n", with_commas(logs.size() - limit),
                     with_commas(std::ranges::count(logs, Outcome::failed, &LogReport::outcome)),
                     with_commas(logs.size()));
}

/// Each cluster as a problem of its own: the largest first, and then the earliest.
std::vector<Problem> each_alone(const MembersByCluster& by_cluster) {
  std::vector<Problem> problems;
  for (const auto& [cluster, members] : by_cluster) {
    if (cluster != 0) problems.push_back({.id = cluster, .clusters = {cluster}});
  }
  std::ranges::sort(problems, {}, [&](const Problem& problem) {
    const std::vector<Member>& members = by_cluster.at(problem.id);
    return std::pair(-std::ssize(members), members.front().failure);
  });
  return problems;
}

struct Listing {
  std::string text;
  bool is_whole = true;
};

Listing list_problems(std::span<const Problem> problems, const MembersByCluster& by_cluster,
                      const Limits& limits, bool names_log, std::ptrdiff_t room,
                      const ProblemOwners& owners = {}) {
  const std::string unclustered =
      by_cluster.contains(0) ? describe_unclustered(by_cluster.at(0), limits) : "";
  room -= std::ranges::count(unclustered, '\n');
  std::string text;
  for (std::size_t shown = 0; shown < problems.size(); ++shown) {
    std::string next = describe_problem(problems[shown], by_cluster, limits, names_log);
    const std::string owned_by = describe_owners(owners_of(owners, problems[shown].id));
    if (!owned_by.empty()) next += indented(fit(owned_by, indent));
    room -= std::ranges::count(next, '\n');
    if (shown > 0 && room < (shown + 1 == problems.size() ? 0 : 2)) {
      const std::string more =
          counted(problems.size() - shown, "more problem") + "; --all lists them.";
      return {concat({text, unclustered, "\n", styled(Style::faint, more), "\n"}), false};
    }
    text += next;
  }
  return {text + unclustered};
}

}  // namespace

std::string describe_totals(const Totals& totals) {
  std::string text;
  if (totals.failed > 0) extend(text, ", ", with_commas(totals.failed) + " failed");
  if (totals.errors > 0) extend(text, ", ", counted(totals.errors, "error"));
  if (totals.passed > 0 || text.empty()) extend(text, ", ", with_commas(totals.passed) + " passed");
  if (totals.skipped > 0) extend(text, ", ", with_commas(totals.skipped) + " skipped");
  return text;
}

std::string format_triage(std::span<const LogReport> logs, std::span<const Problem> problems,
                          Detail detail, const ProblemOwners& owners) {
  constexpr std::size_t logs_on_screen = 6;
  MembersByCluster by_cluster;
  std::size_t failure_count = 0;
  for (const LogReport& log : logs) {
    const ScopeUse scopes(log.failures);
    for (const Failure& failure : log.failures) {
      by_cluster[failure.cluster].push_back({&log, &failure, scopes.tells_apart(failure)});
    }
    failure_count += log.failures.size();
  }
  std::string text = describe_logs(logs, detail == Detail::everything ? npos : logs_on_screen);
  if (failure_count == 0) return text;
  text += fmt::format("\n{}{}\n", counted(failure_count, "failure"),
                      problems.empty() ? "" : " in " + counted(problems.size(), "problem"));

  const bool names_log = logs.size() > 1;
  if (detail == Detail::everything) {
    return text +
           list_problems(problems, by_cluster, {npos, npos}, names_log, PTRDIFF_MAX, owners).text;
  }
  // The most detail at which every problem fits.
  Listing listing;
  for (const Limits limits : {Limits{5, 3, 4}, Limits{3, 2, 2}, Limits{1, 1, 0}}) {
    listing = list_problems(problems, by_cluster, limits, names_log,
                            screen_lines - std::ranges::count(text, '\n'), owners);
    if (listing.is_whole) break;
  }
  return text + listing.text;
}

std::string format_explanation(const LogReport& log, const Explanation& explanation) {
  std::string text = describe_log(log);
  if (explanation.choices.empty()) text += "\nThe log has no cause.\n";
  for (std::size_t i = 0; i < explanation.choices.size(); ++i) {
    const auto& [failure, reason] = explanation.choices[i];
    if (i < 2) text += '\n' + styled(Style::bold, i == 0 ? "Cause" : "Next") + '\n';
    text += fmt::format(
        "{:>5}  {}\n", failure.line,
        fit(failure.message.text.empty() ? failure.test : failure.message.title(), indent));
    text += indented(styled(Style::faint, reason));
  }
  if (!explanation.subject) return text;

  const Signature& signature = explanation.signature;
  text += '\n' + styled(Style::bold, "Signature") +
          (signature.id == 0 ? "" : " " + format_id(signature.id)) + '\n';
  for (const auto& [original, mask] : explanation.trace.parts) {
    if (!mask.empty()) text += indented(fmt::format("{:<8}{}", mask, fit(original, indent + 8)));
  }
  for (const std::string_view line : split(signature.text, "\n")) {
    text += indented("tokens  " + fit(line, indent + 8));
  }
  if (!signature.site.empty()) {
    text += indented("site    " + fit(replace_all(signature.site, "\n", " > "), indent + 8));
  }
  for (const std::string& note : explanation.trace.notes) text += aside(note);
  return text;
}

std::string format_comparison(std::span<const LogReport> logs, const Comparison& comparison,
                              Detail detail) {
  constexpr std::ptrdiff_t lines_per_part = 16;
  const bool is_whole = detail == Detail::everything;
  std::string text = describe_logs(logs, npos);
  const auto add_part = [&](std::string_view name, const std::vector<const Failure*>& failures,
                            const LogReport& log) {
    text += '\n' + styled(Style::bold, fmt::format("{}: {}", name, with_commas(failures.size()))) +
            '\n';
    MembersByCluster by_cluster;
    const ScopeUse scopes(log.failures);
    for (const Failure* failure : failures) {
      by_cluster[failure->cluster].push_back({&log, failure, scopes.tells_apart(*failure)});
    }
    text += list_problems(each_alone(by_cluster), by_cluster,
                          is_whole ? Limits{npos, npos} : Limits{1, 2}, true,
                          is_whole ? PTRDIFF_MAX : lines_per_part)
                .text;
  };
  add_part("New", comparison.added, logs.back());
  add_part("Fixed", comparison.fixed, logs.front());
  add_part("Unchanged", comparison.unchanged, logs.back());
  if (!comparison.not_run.empty()) add_part("Not run again", comparison.not_run, logs.front());
  return text;
}

}  // namespace faultline
