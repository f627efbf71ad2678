#include <fmt/format.h>

#include <map>
#include <span>

#include "cli/api/requests.h"
#include "cli/args/ci_environment.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

constexpr std::size_t count_width = 7;

std::string styled_heading(Json item, std::size_t margin) {
  const std::string_view verdict = text_at(item, "/verdict");
  const Style style = is_any_of(verdict, {"new", "unknown"}) ? Style::red : Style::yellow;
  const std::size_t used = margin + count_width + verdict.size() + 2;
  return fmt::format("{:{}}{:>5}  {}: {}\n", "", margin, with_commas(count_at(item, "failures")),
                     styled(style, verdict),
                     styled(Style::bold, fit(text_at(item, "/title"), used)));
}

std::string line_at(std::size_t column, std::string_view line) {
  return std::string(column, ' ') + fit(line, column) + '\n';
}

std::string describe_group(Json group, std::size_t margin) {
  const std::size_t max_listed = margin == 0 ? 3 : 1;
  const auto indented = [&](std::string_view line) { return line_at(margin + count_width, line); };
  std::string text = styled_heading(group, margin);
  std::string runs;
  for (const std::uint64_t run : list_at(group["evidence"], "runs")) {
    extend(runs, " and ", "run " + std::to_string(run));
  }
  text += indented(
      concat({text_at(group, "/evidence/sentence"), runs.empty() ? "" : " See " + runs + "."}));
  std::size_t listed = 0;
  for (const Json example : list_at(group, "examples")) {
    if (listed++ == max_listed) break;
    std::string place(text_at(example, "/test"));
    extend(place, ", ",
           fmt::format("line {} of run {}", count_at(example, "line"), count_at(example, "run")));
    // A server of version 0.2.0 gives no scope.
    if (bool needs_scope = false;
        example["needs_scope"].get(needs_scope) == simdjson::SUCCESS && needs_scope) {
      place += concat({", in ", text_at(example, "/scope")});
    }
    text += indented(place);
  }
  return text;
}

std::string describe_problem(Json problem, std::span<const Json> groups) {
  constexpr std::size_t max_groups = 4;
  if (groups.size() == 1) return describe_group(groups.front(), 0);
  std::string facts;
  const simdjson::dom::object verdicts = problem["verdicts"];
  for (const auto [verdict, count] : verdicts) {
    if (verdicts.size() > 1) extend(facts, ", ", concat({with_commas(count), " ", verdict}));
  }
  if (const std::string_view place = text_at(problem, "/place"); !place.empty()) {
    extend(facts, "; ", concat({"start at ", place}));
  }
  std::string reasons;
  for (const std::string_view reason : list_at(problem, "reasons")) extend(reasons, "; ", reason);
  std::string text = styled_heading(problem, 0);
  if (!facts.empty()) text += line_at(count_width, facts);
  if (!reasons.empty()) text += line_at(count_width, "joined by: " + reasons);
  for (const Json group : groups.first(std::min(groups.size(), max_groups))) {
    text += describe_group(group, count_width);
  }
  if (groups.size() <= max_groups) return text;
  return text + line_at(count_width, "and " + counted(groups.size() - max_groups, "more cluster"));
}

std::vector<std::string> describe_problems(Json check) {
  // A server of version 0.2.0 gives no problems.
  const bool has_problems = check["problems"].is_array();
  std::vector<std::string> texts;
  std::map<std::string_view, std::vector<Json>> groups;
  for (const Json group : list_at(check, "groups")) {
    groups[text_at(group, "/problem")].push_back(group);
    if (!has_problems) texts.push_back(describe_group(group, 0));
  }
  if (!has_problems) return texts;
  for (const Json problem : list_at(check, "problems")) {
    texts.push_back(describe_problem(problem, groups[text_at(problem, "/id")]));
  }
  return texts;
}

std::string describe_check(Json check) {
  constexpr std::size_t max_problems = 20;
  std::string text = styled(text_at(check, "/result") == "passed" ? Style::green : Style::red,
                            text_at(check, "/summary")) +
                     '\n';
  for (const char* sentences : {"/doubts", "/notes"}) {
    for (const Json sentence : items_at(check, sentences)) {
      // The figures come after a semicolon, and must not be cut off with the end of a long line.
      const std::string_view whole = sentence;
      const bool must_split = fit(whole, 0) != whole && contains(whole, "; ");
      text += must_split
                  ? concat({fit(before(whole, "; "), 1), ";\n  ", fit(after(whole, "; "), 2), "\n"})
                  : fit(whole, 0) + '\n';
    }
  }
  const std::vector<std::string> problems = describe_problems(check);
  for (std::size_t i = 0; i < std::min(problems.size(), max_problems); ++i) {
    text += '\n' + problems[i];
  }
  if (problems.size() <= max_problems) return text;
  return text + fmt::format("\n{}; --json lists them.\n",
                            counted(problems.size() - max_problems, "more problem"));
}

}  // namespace

int run_check(const Options& options) {
  simdjson::dom::parser parser;
  http::Parameters subject;
  if (options.logs.empty()) {
    subject = options.parameters;
    if (subject.empty() && options.number == 0 && !options.ignores_ci) {
      subject = with_fields_of_ci({});
      std::erase_if(subject, [](const auto& field) { return field.first != "commit"; });
    }
  } else {
    store_logs(options, [&](const http::Response& response) {
      for (const Json run : runs_in(parser.parse(response.body))) {
        subject.emplace_back("run", std::to_string(count_at(run, "id")));
      }
    });
  }
  if (options.number != 0) subject.emplace_back("run", std::to_string(options.number));
  const std::string answer = ask_for_verdicts(options, "/check", subject);
  const Json check = parser.parse(answer);
  options.markdown ? print(text_at(check, "/markdown")) : show(options, answer, describe_check);
  const std::string_view result = text_at(check, "/result");
  if (result == "unknown") return could_not_do_it;
  return result == "passed" ? 0 : 1;
}

}  // namespace faultline::cli
