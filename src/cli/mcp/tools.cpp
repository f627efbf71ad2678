#include "cli/mcp/tools.h"

#include "base/text.h"
#include "cli/mcp/log_answers.h"
#include "cli/mcp/record_answers.h"
#include "faultline/error.h"
#include "model/id_prefix.h"

namespace faultline::cli::mcp {
namespace {

constexpr auto text_type = Parameter::Type::text;
constexpr auto number_type = Parameter::Type::positive_number;

constexpr Parameter outcome_parameter{
    "outcome", text_type, "With path: failed or passed, if the CI system has said which"};
constexpr Parameter baseline_parameter{
    "baseline", text_type,
    "With path: a passing log, whose lines are then not taken for the cause"};
constexpr Parameter log_parameter{"log", number_type,
                                  "Which of the logs at path, as triage numbers them"};
constexpr Parameter from_parameter{"from", number_type, "The line to start at, counted from 1"};

/// The named arguments, as the parameters of an API request.
Parameters forwarded(const ToolArguments& arguments, std::initializer_list<const char*> names) {
  Parameters parameters;
  parameters.reserve(names.size());
  for (const char* name : names) parameters.emplace_back(name, arguments.text(name));
  return parameters;
}

/// Declares the tools. It is cheap to copy, and each tool's function holds a copy.
class ToolMaker {
 public:
  ToolMaker(const LogFiles& files, const ApiOptions* store) : files_(&files), store_(store) {}

  Tool triage() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      with_logs(arguments, failures_fetched,
                [&](const OpenLogs& opened) { add_triage(brief, opened); });
    };
    return {"triage",
            "Reduces CI logs of any size to their outcome and problems (groups of failures that "
            "are probably one bug), each with its error, a test, a rerun command and the log's "
            "lines around it. Start here. It does not say whether a change is to blame.",
            after_source({outcome_parameter, baseline_parameter}), answer,
            "Call problem or log_lines, or raise max_bytes."};
  }

  Tool problem() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      const std::string id = arguments.text("id");
      if (!is_id_prefix(id)) throw Error(Error::Code::invalid, "'id' must be 4 to 16 hex digits");
      if (!names_files(arguments)) {
        return add_stored_problem(brief, Records(*store_), id, arguments.number("run"));
      }
      const OpenLogs opened = open_files(arguments);
      const Problem* const found = find_problem(opened, id);
      if (found == nullptr) throw Error(Error::Code::not_found, "these logs have no problem " + id);
      add_problem(brief, opened, *found);
    };
    return {"problem",
            store_ == nullptr
                ? "Shows one problem of a log: its traceback, its tests and the command that runs "
                  "one again. Give the path, outcome and baseline that triage was given."
                : "Shows one problem or cluster: its traceback, its tests and the command that "
                  "runs one again. Give the path or run that triage was given, or neither for the "
                  "last stored run that had it. A stored one comes with its first bad commit.",
            after_source({{"id", text_type, "As another tool gave it", /*is_required=*/true},
                          outcome_parameter,
                          baseline_parameter}),
            answer, "Call log_lines, or raise max_bytes."};
  }

  Tool log_lines() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      with_logs(arguments, /*max_failures=*/1, [&](const OpenLogs& opened) {
        add_log_lines(brief, opened, arguments.number("log"), arguments.number("from").value_or(1),
                      arguments.number("to"));
      });
    };
    return {"log_lines",
            "Reads numbered lines of a log, without colours and timestamps and with secrets "
            "masked. The fewer lines are asked for, the less a long one is cut.",
            after_source({log_parameter,
                          from_parameter,
                          {"to", number_type, "The last line; by default, as many as fit"}}),
            answer, "Call again from the next line."};
  }

  Tool search() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      const std::string text = arguments.text("text");
      if (!names_files(arguments) && !arguments.number("run")) {
        return add_stored_matches(brief, Records(*store_), text);
      }
      with_logs(arguments, /*max_failures=*/1, [&](const OpenLogs& opened) {
        add_matching_lines(brief, opened, arguments.number("log"),
                           arguments.number("from").value_or(1), text);
      });
    };
    return {"search",
            store_ == nullptr
                ? "Finds the lines of logs that hold a text."
                : "With path or run, finds the lines of logs that hold a text. With neither, finds "
                  "the stored clusters whose error is like the text, and the tests named by it.",
            after_source({{"text", text_type, "Plain text, in any letter case; not a pattern",
                           /*is_required=*/true},
                          log_parameter,
                          from_parameter}),
            answer, "Give a longer text or a later from, or raise max_bytes."};
  }

  Tool check() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      add_check(brief, Records(*store_), forwarded(arguments, {"pr", "commit", "run", "job"}));
    };
    return {"check",
            "Says whether a change's stored runs pass the gate, and for each problem whether it is "
            "new, broken on trunk, flaky or infrastructure, with the evidence. Give pr, commit or "
            "run.",
            {{"pr", number_type, "A pull request; without commit, its latest commit is checked"},
             {"commit", text_type, "A commit's hash, or at least its first 7 digits"},
             {"run", number_type, "A stored run's id"},
             {"job", text_type, "Check only this job of the commit"}},
            answer,
            "Call problem with an id and a run, or raise max_bytes."};
  }

  Tool test_history() const {
    const auto answer = [*this](const ToolArguments& arguments, Brief& brief) {
      add_test_history(brief, Records(*store_),
                       forwarded(arguments, {"name", "branch", "job", "until"}));
    };
    return {"test_history",
            "Gives a test's failure and flake rates, its errors, and its latest results.",
            {{"name", text_type, "The test's name, or the end of it if that is unique",
              /*is_required=*/true},
             {"branch", text_type, "Count only the runs of this branch"},
             {"job", text_type, "Count only the runs of this job"},
             {"until", text_type, "Count only the runs before this ISO 8601 time"}},
            answer,
            "Give until for older results, or raise max_bytes."};
  }

 private:
  /// The parameters that name logs, followed by `others`.
  std::vector<Parameter> after_source(std::initializer_list<Parameter> others) const {
    std::vector<Parameter> parameters{
        {"path", text_type,
         "A log or JUnit XML file, which may be compressed, or an archive or folder of them",
         /*is_required=*/store_ == nullptr}};
    if (store_ != nullptr) {
      parameters.push_back({"run", number_type, "A stored run's id, in place of path"});
    }
    parameters.insert(parameters.end(), others);
    return parameters;
  }

  /// Whether the call is about files. It always is if there is no store, since `path` is then
  /// required. Throws Error if the call mixes the arguments for files and for a run.
  static bool names_files(const ToolArguments& arguments) {
    if (!arguments.text("path").empty()) {
      if (arguments.number("run")) throw Error(Error::Code::invalid, "'path' excludes 'run'");
      return true;
    }
    if (!arguments.text("outcome").empty() || !arguments.text("baseline").empty()) {
      throw Error(Error::Code::invalid, "'outcome' and 'baseline' need 'path'");
    }
    return false;
  }

  OpenLogs open_files(const ToolArguments& arguments) const {
    return files_->open(arguments.text("path"), arguments.text("baseline"),
                        arguments.text("outcome"));
  }

  /// Calls `use` with the files or the run that the call names.
  void with_logs(const ToolArguments& arguments, std::size_t max_failures,
                 const std::function<void(const OpenLogs&)>& use) const {
    if (names_files(arguments)) return use(open_files(arguments));
    const std::optional<std::uint64_t> run = arguments.number("run");
    if (!run) throw Error(Error::Code::invalid, "'path' or 'run' is required");
    const Records records(*store_);
    use(records.open_run(*run, max_failures));
  }

  const LogFiles* files_;
  const ApiOptions* store_;
};

}  // namespace

std::vector<Tool> make_tools(const LogFiles& files, const ApiOptions* store) {
  const ToolMaker make(files, store);
  std::vector<Tool> tools{make.triage(), make.problem(), make.log_lines(), make.search()};
  if (store != nullptr) tools.insert(tools.end(), {make.check(), make.test_history()});
  return tools;
}

}  // namespace faultline::cli::mcp
