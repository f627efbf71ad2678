#include "cli/inputs/parse_logs.h"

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

/// Returns one report for a log, or one for each log in an archive.
std::vector<LogReport> read_input(const Input& input, const ParseOptions& options,
                                  const ReadingLimits& limits) {
  std::vector<std::pair<std::string, LogReport>> entries;
  JobLogs job_logs;
  const auto take = [&](const std::string& entry, std::optional<LogReport> report) {
    job_logs.add(entry);
    if (report) entries.emplace_back(entry, *std::move(report));
  };
  input.open([&](int descriptor) {
    const LogVisitor visitor{[&](const std::string&) { return options; }, take};
    print_skipped(input.path, read_logs(descriptor, visitor, limits));
  });

  std::vector<LogReport> logs;
  for (auto& [entry, log] : entries) {
    if (job_logs.is_repeated_by_one(entry)) continue;
    log.file = entry.empty() ? input.path : concat({input.path, ":", entry});
    logs.push_back(std::move(log));
  }
  return logs;
}

/// Reads one file at a time on each core, and returns the reports in the order of `inputs`.
std::vector<LogReport> read_inputs(const std::vector<Input>& inputs, const ParseOptions& options,
                                   const ReadingLimits& limits) {
  std::vector<std::vector<LogReport>> by_input(inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < inputs.size(); i = next++) {
      by_input[i] = read_input(inputs[i], options, limits);
    }
  };
  std::vector<std::future<void>> threads;
  while (threads.size() + 1 < std::min(usable_cores(), inputs.size())) {
    threads.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& thread : threads) thread.get();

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
  Noise noise;
  const auto sketcher = make_simd_sketcher();
  Noise::Learner learner(noise, *sketcher);
  for (const Input& input : inputs_named(options.baselines, options)) {
    read_input(input,
               {.rules = rules, .on_line = [&](std::string_view line) { learner.add(line); }},
               options.limits);
  }
  learner.flush();
  return noise;
}

}  // namespace

std::vector<LogReport> parse_logs(const LogOptions& options, const Rules& rules,
                                  ParseOptions parsing) {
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
      read_inputs(inputs_named(options.logs, options), parsing, options.limits);
  for (LogReport& log : logs) doubt_pass_if_cancelled(known, known.outcome, log);
  return logs;
}

}  // namespace faultline::cli
