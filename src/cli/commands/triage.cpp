// The commands that need no database: triage, explain and compare.

#include "faultline/triage.h"
#include "base/escaping.h"
#include "base/huge_pages.h"
#include "cli/commands/commands.h"
#include "cli/inputs/checkout_owners.h"
#include "cli/inputs/parse_logs.h"
#include "faultline/error.h"
#include "owners/owner_map.h"
#include "report/terminal.h"
#include "report/triage_json.h"
#include "report/triage_markdown.h"
#include "report/triage_text.h"

namespace faultline::cli {
namespace {

/// What the three commands share.
struct LocalOptions : CommonOptions {
  LogOptions input{.account = github_account_in_environment()};
  bool json = false;
};

/// The flags that `triage` and `explain` share.
Flags json_and_input_flags(LocalOptions& options) {
  LogOptions& input = options.input;
  return json_flag(options.json) + github_account_flags(input.account) +
         reading_limit_flags(input.limits) +
         Flags{{"LOG", "",
                "Logs, archives, folders, or links to GitHub's runs and jobs; - is standard input",
                &input.logs, Flag::Count::one_or_more},
               {"--outcome", "failed|passed", "What the CI system already knows", &input.outcome},
               {"--baseline", "PASSING_LOG", "A passing log; what it prints is not a cause",
                &input.baselines, Flag::Count::any}};
}

Flags list_all_flag(bool& all) {
  return {{"--all", "", "List every cluster and test, not one screen of them", &all}};
}

struct TriageOptions : LocalOptions {
  bool all = false;
  bool markdown = false;
  bool annotations = false;
  bool hides_owners = false;
  bool brief = false;
  /// 0 if it is not given.
  std::uint64_t max_bytes = 0;
};

Flags triage_flags(TriageOptions& options) {
  return list_all_flag(options.all) +
         Flags{
             {"--markdown", "", "Print a summary for a CI system's page", &options.markdown},
             {"--annotations", "", "Print GitHub Actions' error annotations", &options.annotations},
             {"--brief", "", "Print a digest for a coding agent, within --max-bytes",
              &options.brief},
             {"--max-bytes", "SIZE", "The size of --brief, from 1KB to 256KB [8KB]",
              AsSize{&options.max_bytes}},
             {"--no-owners", "", "Ignore the CODEOWNERS of the checkout that this runs in",
              &options.hides_owners}} +
         json_and_input_flags(options);
}

struct ExplainOptions : LocalOptions {
  /// Empty to explain the log's cause.
  std::string test;
};

Flags explain_flags(ExplainOptions& options) {
  return Flags{{"--test", "NAME", "Show this failed test's signature, not the cause's",
                &options.test}} +
         json_and_input_flags(options);
}

struct CompareOptions : LocalOptions {
  bool all = false;
};

Flags compare_flags(CompareOptions& options) {
  LogOptions& input = options.input;
  return json_flag(options.json) + list_all_flag(options.all) +
         github_account_flags(input.account) + reading_limit_flags(input.limits) +
         Flags{{"LOG", "", "The old log and the new one", &input.logs, Flag::Count::two}};
}

Detail detail_for(bool all) { return all ? Detail::everything : Detail::one_screen; }

/// The report is what was asked for, so a fault in the checkout is only printed.
ProblemOwners owners_in_checkout(std::span<const LogReport> logs) try {
  std::optional<OwnerFiles> files = read_checkout_owners(".");
  return files ? find_problem_owners(logs, OwnerMap(*std::move(files))) : ProblemOwners{};
} catch (const std::runtime_error& error) {
  print_error(concat({"owners are left out: ", error.what()}));
  return {};
}

void print_brief(const TriageOptions& options) {
  const Rules rules = options.load_rules();
  Brief brief(options.max_bytes != 0 ? options.max_bytes : Brief::default_size, rules);
  add_triage(brief, triage_with_lines(parse_logs_keeping_lines(options.input, rules), rules));
  // A brief is already escaped.
  print_data(brief.render("Raise --max-bytes for more."));
}

void run_triage(const TriageOptions& options) {
  continue_heap_in_huge_page();
  if (options.brief) return print_brief(options);
  if (options.max_bytes != 0) throw Error(Error::Code::invalid, "--max-bytes needs --brief");
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = parse_logs(options.input, rules);
  const std::vector<Cluster> clusters = triage(logs, rules);
  const std::vector<Problem> problems = find_problems(logs);
  if (options.annotations && !options.markdown) {
    return print_data(escape_controls(annotations_for(logs, problems)));
  }
  const ProblemOwners owners =
      options.hides_owners || problems.empty() ? ProblemOwners{} : owners_in_checkout(logs);
  if (options.markdown) return print(summary_in_markdown(logs, problems, owners));
  if (options.json) return print_json(to_json(logs, clusters, problems, owners));
  print(format_triage(logs, problems, detail_for(options.all), owners));
}

void run_explain(const ExplainOptions& options) {
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = parse_logs(options.input, rules);
  if (logs.size() > 1) {
    throw Error(Error::Code::invalid, "explain takes one log, not " + std::to_string(logs.size()));
  }
  triage(logs, rules);
  find_problems(logs);
  const Explanation explanation = explain_log(logs.front(), rules, options.test);
  if (options.json) return print_json(to_json(explanation));
  print(format_explanation(logs.front(), explanation));
}

void run_compare(const CompareOptions& options) {
  const Rules rules = options.load_rules();
  std::vector<LogReport> logs = parse_logs(options.input, rules, {.keep_results = true});
  if (logs.size() != 2) {
    throw Error(Error::Code::invalid, "compare takes two logs, not " + std::to_string(logs.size()));
  }
  triage(logs, rules);
  find_problems(logs);
  const Comparison comparison = compare(logs[0], logs[1]);
  if (options.json) return print_json(to_json(comparison));
  print(format_comparison(logs, comparison, detail_for(options.all)));
}

}  // namespace

void add_triage_commands(CommandList& commands) {
  commands.add({"triage", "Find and cluster the failures in logs, with no database",
                "--baseline green.log red.log"},
               triage_flags, run_triage);
  commands.add({"explain", "Show why a log's cause was chosen, and how it was signed",
                "--test test_total job.log"},
               explain_flags, run_explain);
  commands.add({"compare", "Show new, fixed and unchanged failures, with no database",
                "gcc12.log gcc14.log"},
               compare_flags, run_compare);
}

}  // namespace faultline::cli
