#include <fmt/format.h>

#include "cli/answer.h"
#include "cli/ci_environment.h"
#include "cli/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_group(Json group) {
  constexpr std::size_t indent = 7;
  constexpr std::size_t max_listed = 3;
  const std::string_view verdict = text_at(group, "/verdict");
  const Style style = is_any_of(verdict, {"new", "unknown"}) ? Style::red : Style::yellow;
  const auto indented = [&](std::string_view line) {
    return std::string(indent, ' ') + fit(line, indent) + '\n';
  };
  std::string text = fmt::format(
      "\n{:>5}  {}: {}\n", with_commas(count_at(group, "failures")), styled(style, verdict),
      styled(Style::bold, fit(text_at(group, "/title"), indent + verdict.size() + 2)));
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

std::string describe_check(Json check) {
  constexpr std::size_t max_groups = 20;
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
  std::size_t listed = 0;
  for (const Json group : list_at(check, "groups")) {
    if (listed++ < max_groups) text += describe_group(group);
  }
  return listed <= max_groups ? text
                              : text + fmt::format("\n{}; --json lists them.\n",
                                                   counted(listed - max_groups, "more cluster"));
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
