// The commands that need no database: triage, explain and compare.

#include "faultline/triage.h"

#include <future>

#include "base/cores.h"
#include "cli/args/commands.h"
#include "cli/inputs/github_links.h"
#include "cli/inputs/inputs.h"
#include "cluster/noise.h"
#include "faultline/error.h"
#include "report/terminal.h"
#include "report/triage_json.h"
#include "report/triage_markdown.h"
#include "report/triage_text.h"
#include "triage/log_source.h"

namespace faultline::cli {
namespace {

std::vector<LogReport> read_input(const Input& input, const ParseOptions& options,
                                  const ReadingLimits& limits) {
  std::vector<std::pair<std::string, LogReport>> entries;
  JobLogs job_logs;
  const auto take = [&](const std::string& entry, std::optional<LogReport> report) {
    job_logs.add(entry);
    if (report) entries.emplace_back(entry, *std::move(report));
  };
  input.open([&](int descriptor) {
    read_logs(descriptor, {[&](const std::string&) { return options; }, take}, limits);
  });

  std::vector<LogReport> logs;
  for (auto& [entry, log] : entries) {
    if (job_logs.is_repeated_by_one(entry)) continue;
    log.file = entry.empty() ? input.path : concat({input.path, ":", entry});
    logs.push_back(std::move(log));
  }
  return logs;
}

/// One file at a time on each core. The result is in the order given.
std::vector<LogReport> read_inputs(const std::vector<Input>& inputs, const ParseOptions& options,
                                   const ReadingLimits& limits) {
  std::vector<std::vector<LogReport>> by_input(inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < inputs.size(); i = next++) {
      by_input[i] = read_input(inputs[i], options, limits);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(usable_cores(), inputs.size())) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& helper : helpers) helper.get();

  std::vector<LogReport> logs;
  for (auto& some : by_input) std::ranges::move(some, std::back_inserter(logs));
  if (logs.empty()) throw Error(Error::Code::not_found, "none of the files is a log");
  return logs;
}

std::vector<Input> inputs_named(const std::vector<std::string>& arguments, const Options& options) {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    std::ranges::move(is_web_link(argument) ? inputs_at_github(argument, options.github.account)
                                            : find_inputs({argument}),
                      std::back_inserter(inputs));
  }
  return inputs;
}

Noise learn_baselines(const Options& options, const Rules& rules) {
  Noise noise;
  const auto sketcher = make_simd_sketcher();
  Noise::Learner learner(noise, *sketcher);
  for (const Input& input : inputs_named(options.baselines, options)) {
    read_input(input,
               {.rules = rules, .on_line = [&](std::string_view line) { learner.add(line); }},
               options.reading);
  }
  learner.flush();
  return noise;
}

std::vector<LogReport> read_logs_for(const Options& options, const Rules& rules,
                                     ParseOptions parsing = {}) {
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
  return read_inputs(inputs_named(options.logs, options), parsing, options.reading);
}

}  // namespace

void run_triage(const Options& options) {
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = read_logs_for(options, rules);
  const std::vector<Cluster> clusters = triage(logs, rules);
  const std::vector<Problem> problems = find_problems(logs);
  if (options.markdown) return print(summary_in_markdown(logs, problems));
  if (options.annotations) return print(annotations_for(logs, problems));
  print(options.json
            ? to_json(logs, clusters, problems)
            : format_triage(logs, problems, options.all ? Detail::everything : Detail::one_screen));
}

void run_explain(const Options& options) {
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = read_logs_for(options, rules);
  if (logs.size() > 1) {
    throw Error(Error::Code::invalid, "explain takes one log, not " + std::to_string(logs.size()));
  }
  triage(logs, rules);
  find_problems(logs);
  const Explanation explanation = explain_log(logs.front(), rules, options.subject);
  print(options.json ? to_json(explanation) : format_explanation(logs.front(), explanation));
}

void run_compare(const Options& options) {
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = read_logs_for(options, rules, {.keep_results = true});
  if (logs.size() != 2) {
    throw Error(Error::Code::invalid, "compare takes two logs, not " + std::to_string(logs.size()));
  }
  triage(logs, rules);
  find_problems(logs);
  const Comparison comparison = compare(logs[0], logs[1]);
  print(options.json ? to_json(comparison)
                     : format_comparison(logs, comparison,
                                         options.all ? Detail::everything : Detail::one_screen));
}

}  // namespace faultline::cli
