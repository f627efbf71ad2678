#include "report/triage_brief.h"

#include <fmt/core.h>

#include <span>
#include <unordered_map>

#include "base/text.h"
#include "model/alternatives.h"
#include "report/triage_text.h"

namespace faultline {
namespace {

using Rank = Brief::Rank;

// Ranks are measured in lines of context around the first problem: a passage of rank 10 matters as
// much as the lines about 10 before and after that problem's error.
constexpr Rank first_problem_rank = 1;
constexpr Rank ranks_per_problem = 3;
/// What is added to a problem's rank for its lesser facts, and again for each further test.
constexpr Rank detail_ranks = 4;
constexpr Rank other_errors_rank = 4;
constexpr Rank log_end_rank = 8;
constexpr Rank uncited_log_rank = 20;
/// What each further line adds, around any place but the first problem's.
constexpr Rank minor_step = 3;

/// Bounds on the work, far above what fits the default size.
constexpr std::size_t max_sections = 200;
constexpr std::size_t max_excerpted = 10;
constexpr std::size_t bytes_per_line_of_radius = 64;
constexpr std::size_t max_radius = 500;

struct Occurrence {
  std::size_t log = 0;
  const Failure* failure = nullptr;
  bool is_cause = false;
};

/// Failures that are shown under one heading.
struct Section {
  Problem problem;
  /// The best example is first. A stored run's problem has none if they were not fetched.
  std::vector<Occurrence> occurrences;
};

template <typename Items>
auto first_of(const Items& items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

/// Writes the problems of some logs, and then the logs' lines that they cite.
class TriageWriter {
 public:
  TriageWriter(Brief& brief, const TriagedLogs& triaged)
      : brief_(brief),
        triaged_(triaged),
        excerpts_(triaged.read_lines,
                  std::min(brief.size() / bytes_per_line_of_radius, max_radius)) {
    for (std::size_t index = 0; index < triaged.logs.size(); ++index) {
      const LogReport& log = triaged.logs[index];
      for (const Failure& failure : log.failures) {
        const bool is_cause = log.cause && &failure == &log.failures[*log.cause];
        by_cluster_[failure.cluster].push_back({index, &failure, is_cause});
      }
    }
  }

  void write_triage() {
    write_outcome();
    const std::vector<Section> sections = all_sections();
    brief_.omit(sections.size() - first_of(sections, max_sections).size(), "problem");
    Rank rank = first_problem_rank;
    for (const Section& section : first_of(sections, max_sections)) {
      write_heading(section.problem, "Problem", rank);
      write_failures(section, rank);
      rank += ranks_per_problem;
    }
    for (std::size_t log = 0; log < triaged_.logs.size(); ++log) {
      if (triaged_.logs[log].outcome == Outcome::passed) continue;
      log_ranks_.try_emplace(log, triaged_.logs.size() == 1 ? 0 : uncited_log_rank);
      if (log < max_excerpted) want_other_causes(log);
    }
    // A lone log is described even if it passed.
    if (triaged_.logs.size() == 1) log_ranks_.try_emplace(0, 0);
    brief_.omit(triaged_.logs.size() - log_ranks_.size(), "passing log");
    write_logs();
  }

  void write_problem(const Problem& problem) {
    write_heading(problem, "Problem", 0);
    Rank rank = first_problem_rank;
    const auto clusters = first_of(problem.clusters, max_sections);
    brief_.omit(problem.clusters.size() - clusters.size(), "cluster");
    for (const std::uint64_t cluster : clusters) {
      Section section = section_of({.id = cluster, .clusters = {cluster}});
      if (section.occurrences.empty()) {
        brief_.omit(1, "cluster");
        continue;
      }
      const Message& message = section.occurrences.front().failure->message;
      if (clusters.size() > 1) {
        section.problem.title = message.title();
        section.problem.failures = section.occurrences.size();
        write_heading(section.problem, "Cluster", rank);
      }
      write_failures(section, rank);
      brief_.add(rank + detail_ranks).quote("frames", replace_all(message.frames, "\n", "; "));
      rank += ranks_per_problem;
    }
    write_logs();
  }

 private:
  Section section_of(const Problem& problem) const {
    Section section{problem};
    for (const std::uint64_t cluster : problem.clusters) {
      const auto found = by_cluster_.find(cluster);
      if (found == by_cluster_.end()) continue;
      std::ranges::copy(found->second, std::back_inserter(section.occurrences));
    }
    if (section.occurrences.empty()) return section;
    const auto best = std::ranges::max_element(section.occurrences, {}, [](const Occurrence& each) {
      const Failure& failure = *each.failure;
      return std::tuple(each.is_cause, !failure.flaky && !failure.tolerated, !failure.inferred,
                        !failure.message.text.empty());
    });
    std::rotate(section.occurrences.begin(), best, best + 1);
    return section;
  }

  /// The problems, and the unclustered failures as one more. Those with a log's cause come first.
  std::vector<Section> all_sections() const {
    std::vector<Section> sections;
    sections.reserve(triaged_.problems.size() + 1);
    for (const Problem& problem : triaged_.problems) sections.push_back(section_of(problem));
    if (by_cluster_.contains(0)) {
      Section& rest = sections.emplace_back(
          section_of({.failures = by_cluster_.at(0).size(), .clusters = {0}}));
      rest.problem.title = rest.occurrences.front().failure->message.title();
    }
    std::ranges::stable_partition(sections, [](const Section& section) {
      return !section.occurrences.empty() && section.occurrences.front().is_cause;
    });
    return sections;
  }

  void write_outcome() {
    const std::vector<LogReport>& logs = triaged_.logs;
    std::string outcomes;
    for (const Outcome outcome : {Outcome::failed, Outcome::unknown, Outcome::passed}) {
      const auto count = std::ranges::count(logs, outcome, &LogReport::outcome);
      if (count == 0) continue;
      if (!outcomes.empty()) outcomes += ", ";
      if (logs.size() > 1) outcomes += counted(count, "log") + ' ';
      outcomes += name_of(outcome);
    }
    std::uint64_t failures = triaged_.unfetched_failures;
    for (const LogReport& log : logs) failures += log.failures.size();
    std::uint64_t placed = by_cluster_.contains(0) ? by_cluster_.at(0).size() : 0;
    for (const Problem& problem : triaged_.problems) placed += problem.failures;

    std::string line = concat({"Outcome: ", outcomes, ". ", counted(failures, "failure")});
    if (!triaged_.problems.empty()) {
      line += concat({placed < failures ? " in at least " : " in ",
                      counted(triaged_.problems.size(), "problem")});
    }
    if (std::ranges::any_of(logs, &LogReport::partial)) line += ". Partial: there may be more";
    brief_.add(0).say(line + '.');
  }

  /// What goes before a count that was made from the fetched failures.
  std::string_view at_least() const { return triaged_.unfetched_failures > 0 ? "at least " : ""; }

  /// `kind` is "Problem" or "Cluster".
  void write_heading(const Problem& problem, std::string_view kind, Rank rank) {
    const std::string name = problem.id == 0 ? "In no problem, for lack of a clear message"
                                             : concat({kind, " ", format_id(problem.id)});
    const bool is_counted =
        kind == "Problem" && std::ranges::count(triaged_.problems, problem.id, &Problem::id) > 0;
    std::string size = concat({is_counted ? "" : at_least(), counted(problem.failures, "failure")});
    if (problem.clusters.size() > 1) size += " in " + counted(problem.clusters.size(), "cluster");
    brief_.add(rank, kind == "Problem" ? "problem" : "cluster")
        .say(concat({"\n", name, ": ", size, "."}))
        .quote("error", problem.title);
    if (problem.clusters.size() == 1) return;
    brief_.add(rank + 1).quote("start at", problem.place);
    brief_.add(rank + detail_ranks).quote("joined by", joined(problem.reasons, "; "));
  }

  void write_failures(const Section& section, Rank rank) {
    if (section.occurrences.empty()) return;
    const Occurrence& example = section.occurrences.front();
    const Failure& failure = *example.failure;
    Rank& log_rank = log_ranks_.try_emplace(example.log, rank).first->second;
    log_rank = std::min(log_rank, rank);
    if (excerpt_count_++ < max_excerpted) {
      excerpts_.want({.log = example.log,
                      .line = failure.line,
                      .rank = rank + 1,
                      .step = rank == first_problem_rank ? 1 : minor_step,
                      .message_lines = split(failure.message.text, "\n").size()});
    }
    write_message(example, section.problem.title, rank + 1);
    brief_.add(rank).say(describe_example(section));
    brief_.add(rank, "test name").quote("test", failure.test);
    brief_.add(rank + 1).quote("at", failure.message.location);
    brief_.add(rank + detail_ranks)
        .quote("in", failure.scope.empty() ? failure.step : failure.scope);
    brief_.add_command(rank + 1, "rerun", failure.rerun);
    brief_.add(rank + detail_ranks).quote("hint", failure.hint);
    write_other_tests(section, rank);
  }

  /// Adds the lines of a message that neither the title nor the excerpt shows.
  void write_message(const Occurrence& example, std::string_view title, Rank rank) {
    const Failure& failure = *example.failure;
    const std::vector<std::string_view> lines = split(failure.message.text, "\n");
    std::size_t added = 0;
    for (const std::string_view line : lines) {
      const std::string_view words = trim(line);
      if (contains(title, words)) continue;
      if (excerpts_.shows(example.log, failure.line, lines.size(), words)) continue;
      brief_.add(rank + added++, "message line").quote("message", line);
    }
  }

  std::string describe_example(const Section& section) const {
    const Occurrence& example = section.occurrences.front();
    const Failure& failure = *example.failure;
    std::string text =
        fmt::format("{} at line {}", example.is_cause ? "The cause is" : "One is", failure.line);
    if (triaged_.logs.size() > 1) text += fmt::format(" of log {}", example.log + 1);
    text += fmt::format(" (kind: {}; confidence: {}).", name_of(failure.kind),
                        name_of(failure.confidence));
    const auto flaky = std::ranges::count_if(
        section.occurrences, [](const Occurrence& each) { return each.failure->flaky; });
    if (flaky > 0) text += concat({" A retry passed for ", at_least(), with_commas(flaky), "."});
    if (failure.tolerated) text += " Its step passed in spite of it.";
    if (failure.inferred) text += " Its message is cut or missing.";
    return text;
  }

  void write_other_tests(const Section& section, Rank rank) {
    const std::size_t max_tests = brief_.size() / bytes_per_line_of_radius;
    std::size_t count = 0;
    for (const Occurrence& other : std::span(section.occurrences).subspan(1)) {
      if (other.failure->test.empty()) continue;
      if (++count > max_tests) {
        brief_.omit(1, "test name");
      } else {
        brief_.add(rank + (count * detail_ranks), "test name").quote("also", other.failure->test);
      }
    }
  }

  /// Unless a failed test is the cause, the cause may be wrong or absent. The next candidates and
  /// the log's last lines then let the reader judge.
  void want_other_causes(std::size_t index) {
    const LogReport& log = triaged_.logs[index];
    const Rank base = log_ranks_.at(index);
    const Failure* const cause = log.cause ? &log.failures.at(*log.cause) : nullptr;
    Rank rank = base + other_errors_rank;
    const auto want = [&](LineNumber line) {
      excerpts_.want({.log = index, .line = line, .rank = rank, .step = minor_step});
      rank += minor_step;
    };
    if (cause != nullptr) {
      for (const Failure& other : alternatives_to(*cause, log)) want(other.line);
    }
    for (const UnlistedError& error : first_of(log.unlisted_errors, 3)) want(error.line);
    if (cause != nullptr && !cause->test.empty() && !log.partial()) return;
    excerpts_.want({.log = index,
                    .line = log.lines,
                    .rank = base + log_end_rank,
                    .step = 2,
                    .is_marked = false});
  }

  void write_logs() {
    for (const auto& [index, rank] : log_ranks_) {
      const LogReport& log = triaged_.logs[index];
      std::string facts = concat({name_of(log.outcome), ", ", counted(log.lines, "line")});
      if (log.reported) facts += "; its runners count " + describe_totals(*log.reported);
      brief_.add(rank, "log")
          .say(fmt::format("\nLog {}: {}.", index + 1, facts))
          .quote("file", log.file);
      write_gaps(log, rank);
      if (log.build) {
        brief_.add(rank + 2).quote("building",
                                   trim(log.build->software + " " + log.build->version));
        brief_.add_command(rank + detail_ranks, "failed command", log.build->failed_command);
      }
      const std::size_t added = excerpts_.add_to(brief_, index, rank);
      brief_.omit(log.lines - std::min<LineNumber>(added, log.lines), "log line");
    }
    brief_.omit(triaged_.unfetched_failures, "unread failure");
  }

  /// Says in what ways a log shows less than happened.
  void write_gaps(const LogReport& log, Rank rank) {
    const auto warn = [&](const std::string& sentence) {
      brief_.add(rank++, "warning").say(sentence);
    };
    if (log.outcome == Outcome::unknown) warn("The log does not say whether the job failed.");
    if (log.unshown > 0) {
      warn(concat({"Partial: it does not show ", counted(log.unshown, "counted failure"), "."}));
    }
    if (log.ends_early) warn("Partial: a test run or a step starts in it and does not end.");
    const auto stops = first_of(log.early_stops, max_excerpted);
    for (const EarlyStop& stop : stops) {
      warn(fmt::format("Partial: a program stops at line {}; {}.", stop.line, stop.describe()));
    }
    brief_.omit(log.early_stops.size() - stops.size(), "warning");
  }

  Brief& brief_;
  const TriagedLogs& triaged_;
  LogExcerpts excerpts_;
  std::size_t excerpt_count_ = 0;
  std::unordered_map<std::uint64_t, std::vector<Occurrence>> by_cluster_;
  /// The logs to describe, by index, each with the lowest rank of a passage that cites it.
  std::map<std::size_t, Rank> log_ranks_;
};

}  // namespace

void add_triage(Brief& brief, const TriagedLogs& triaged) {
  TriageWriter(brief, triaged).write_triage();
}

void add_problem(Brief& brief, const TriagedLogs& triaged, const Problem& problem) {
  TriageWriter(brief, triaged).write_problem(problem);
}

}  // namespace faultline
