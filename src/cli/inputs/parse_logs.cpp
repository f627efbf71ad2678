#include "cli/inputs/parse_logs.h"

#include <exception>
#include <future>

#include "base/cores.h"
#include "base/text.h"
#include "cli/inputs/github_links.h"
#include "cli/inputs/inputs.h"
#include "cli/inputs/skipped_files.h"
#include "cluster/noise.h"
#include "faultline/error.h"
#include "model/ci_words.h"
#include "model/run_fields.h"
#include "report/terminal.h"
#include "triage/log_source.h"

namespace faultline::cli {
namespace {

/// Where the lines of logs go, if they are kept.
struct LineKeeper {
  Spool spool{std::filesystem::temp_directory_path()};
  /// One for each report that has been returned, in order.
  std::vector<Spool::Log> logs;
};

/// Returns one report for a log, or one for each log in an archive. `keeper` may be null.
std::vector<LogReport> read_input(const Input& input, ParseOptions options,
                                  const ReadingLimits& limits, LineKeeper* keeper = nullptr) {
  struct Entry {
    std::string name;
    LogReport report;
    Spool::Log lines;
  };
  const auto take_lines = [&] {
    return keeper != nullptr ? keeper->spool.finish_log() : Spool::Log();
  };
  if (keeper != nullptr) {
    options.on_line = [keeper](std::string_view line) {
      // A line that was unwrapped from JSON may hold line feeds, which would shift the numbers.
      keeper->spool.append(replace_all(line, "\n", " ") + '\n');
    };
  }
  const auto start = [&](const std::string& /*entry*/) {
    take_lines();  // drops those of a file that turned out not to be a log
    return options;
  };
  std::vector<Entry> entries;
  JobLogs job_logs;
  const auto take = [&](const std::string& entry, std::optional<LogReport> report) {
    if (!report) return;
    job_logs.add(entry);
    entries.push_back({entry, *std::move(report), take_lines()});
  };
  input.open([&](int descriptor) {
    print_skipped(input.path, read_logs(descriptor, {start, take}, limits));
  });

  std::vector<LogReport> logs;
  for (auto& [entry, log, lines] : entries) {
    if (job_logs.is_repeated_by_one(entry)) continue;
    log.file = entry.empty() ? input.path : concat({input.path, ":", entry});
    logs.push_back(std::move(log));
    if (keeper != nullptr) keeper->logs.push_back(std::move(lines));
  }
  return logs;
}

/// Reads one file at a time on each core, and returns the reports in the order of `inputs`. With a
/// `keeper`, it uses one core. Of several files that cannot be read, the error names the first.
std::vector<LogReport> read_inputs(const std::vector<Input>& inputs, const ParseOptions& options,
                                   const ReadingLimits& limits, LineKeeper* keeper) {
  std::vector<std::vector<LogReport>> by_input(inputs.size());
  std::vector<std::exception_ptr> errors(inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < inputs.size(); i = next++) {
      try {
        by_input[i] = read_input(inputs[i], options, limits, keeper);
      } catch (...) {
        errors[i] = std::current_exception();
        next = inputs.size();
      }
    }
  };
  std::vector<std::future<void>> threads;
  while (keeper == nullptr && threads.size() + 1 < std::min(usable_cores(), inputs.size())) {
    threads.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& thread : threads) thread.get();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }

  std::vector<LogReport> logs;
  for (auto& reports : by_input) std::ranges::move(reports, std::back_inserter(logs));
  if (logs.empty()) throw Error(Error::Code::not_found, "none of the files is a log");
  return logs;
}

std::vector<Input> inputs_named(const std::vector<std::string>& arguments,
                                const LogOptions& options) {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    std::ranges::move(is_web_link(argument) ? inputs_at_github(argument, options.account)
                                            : find_inputs({argument}),
                      std::back_inserter(inputs));
  }
  return inputs;
}

Noise learn_baselines(const LogOptions& options, const Rules& rules) {
  const auto sketcher = make_simd_sketcher();
  NoiseLearner learner(*sketcher);
  for (const Input& input : inputs_named(options.baselines, options)) {
    read_input(input,
               {.rules = rules, .on_line = [&](std::string_view line) { learner.add(line); }},
               options.limits);
  }
  return learner.finish();
}

std::vector<LogReport> read_named_logs(const LogOptions& options, const Rules& rules,
                                       ParseOptions parsing, LineKeeper* keeper) {
  RunFields known;
  known.set("outcome", options.outcome);
  const Noise noise = learn_baselines(options, rules);
  Progress progress;
  parsing.rules = rules;
  parsing.outcome = known.outcome;
  parsing.on_text = [&](std::string_view lines) { progress.add_bytes("reading", lines.size()); };
  if (noise.size() > 0) {
    parsing.is_noise = [&](std::string_view line) { return noise.contains(line); };
  }
  std::vector<LogReport> logs =
      read_inputs(inputs_named(options.logs, options), parsing, options.limits, keeper);
  for (LogReport& log : logs) doubt_pass_if_cancelled(known, known.outcome, log);
  return logs;
}

}  // namespace

std::vector<LogReport> parse_logs(const LogOptions& options, const Rules& rules,
                                  ParseOptions parsing) {
  return read_named_logs(options, rules, std::move(parsing), /*keeper=*/nullptr);
}

LogsWithLines parse_logs_keeping_lines(const LogOptions& options, const Rules& rules) {
  LineKeeper keeper;
  std::vector<LogReport> logs = read_named_logs(options, rules, {}, &keeper);
  return {std::move(logs),
          std::make_shared<KeptLines>(std::move(keeper.spool).take_file(), std::move(keeper.logs))};
}

TriagedLogs triage_with_lines(LogsWithLines parsed, const Rules& rules) {
  triage(parsed.logs, rules);
  std::vector<Problem> problems = find_problems(parsed.logs);
  return {std::move(parsed.logs), std::move(problems),
          std::bind_front(&KeptLines::read, std::move(parsed.lines))};
}

}  // namespace faultline::cli
