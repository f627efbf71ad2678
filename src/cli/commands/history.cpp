#include <fmt/format.h>

#include "cli/api/requests.h"
#include "cli/commands/cluster.h"
#include "faultline/error.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_result(Json item) {
  const std::string_view outcome = text_at(item, "/outcome");
  Style style = outcome == "failed" ? Style::red : Style::green;
  if (outcome == "skipped") style = Style::faint;
  std::string facts = fmt::format("run {}", count_at(item, "run"));
  for (const std::string_view fact :
       {text_at(item, "/commit").substr(0, 10), text_at(item, "/branch"), text_at(item, "/job"),
        text_at(item, "/platform")}) {
    if (!fact.empty()) extend(facts, "  ", fact);
  }
  if (item["flake"].get_bool().value()) facts += "  (flake)";
  std::string text = fmt::format("{}  {}  {}\n", text_at(item, "/at"),
                                 styled(style, fmt::format("{:<7}", outcome)), fit(facts, 31));
  if (const std::string_view message = text_at(item, "/failure/message"); !message.empty()) {
    text += fmt::format("{:22}{}\n", "", fit(Message{std::string(message)}.title(), 22));
  }
  return text;
}

std::string describe_results(Json history) {
  std::string text;
  for (const Json item : list_at(history, "items")) text += describe_result(item);
  if (!text_at(history, "/next").empty()) {
    text += styled(Style::faint, "There are older results; raise --limit to see them.") + '\n';
  }
  return text;
}

std::string describe_figures(Json figures) {
  const std::uint64_t results = count_at(figures, "results");
  if (results == 0) return "always skipped";
  std::string text =
      fmt::format("failed {:.1f}% and flaked {:.1f}% of {}", 100 * double(figures["failure_rate"]),
                  100 * double(figures["flake_rate"]), counted(results, "result"));
  if (!figures["median_ms"].is_null()) {
    text += fmt::format("; median {} ms, slowest {} ms", count_at(figures, "median_ms"),
                        count_at(figures, "slowest_ms"));
  }
  return text;
}

std::string describe_summary(Json summary) {
  std::string text = fmt::format("{}\n{}\n", styled(Style::bold, fit(text_at(summary, "/name"), 0)),
                                 describe_figures(summary));
  for (const Json job : list_at(summary, "jobs")) {
    if (list_at(summary, "jobs").size() == 1) break;
    text += "  " +
            fit(concat({trim(concat({text_at(job, "/job"), " ", text_at(job, "/platform")})), ": ",
                        describe_figures(job)}),
                2) +
            '\n';
  }
  for (const Json cluster : list_at(summary, "clusters")) text += describe_cluster_row(cluster);
  return text + '\n';
}

std::string describe_ranking(Json ranking) {
  std::string text = styled(Style::faint, "  broke  flakes  test") + '\n';
  for (const Json test : list_at(ranking, "items")) {
    text += fmt::format("{:>7}  {:>6}  {}\n", with_commas(count_at(test, "runs_broken")),
                        with_commas(count_at(test, "flakes")), fit(text_at(test, "/name"), 17));
  }
  return text;
}

std::string describe_family(Json family) {
  constexpr std::size_t max_listed = 10;
  const std::vector<Json> variants = items_at(family, "/variants");
  std::string text = fmt::format("{}\n{}\n", styled(Style::bold, fit(text_at(family, "/name"), 0)),
                                 styled(Style::faint, " failed  passed  in the runs below, of " +
                                                          counted(variants.size(), "variant")));
  for (const Json variant : std::span(variants).first(std::min(variants.size(), max_listed))) {
    text +=
        fmt::format("{:>7}  {:>6}  {}\n", with_commas(count_at(variant, "failed")),
                    with_commas(count_at(variant, "passed")), fit(text_at(variant, "/name"), 17));
  }
  return text + '\n' + describe_results(family);
}

}  // namespace

void run_history(const Options& options) {
  const auto about = [&](const std::string& path, const std::string& name) {
    return ask(options, "GET", path, {{"name", name}, {"limit", std::to_string(options.limit)}});
  };
  if (options.subject.empty()) return show(options, about("/tests/ranking", ""), describe_ranking);
  try {
    if (!options.json) {
      show(options, ask(options, "GET", "/tests/summary", {{"name", options.subject}}),
           describe_summary);
    }
    show(options, about("/tests/history", options.subject), describe_results);
  } catch (const Error& error) {
    if (error.code() != Error::Code::not_found) throw;
    show(options, about("/tests/family", options.subject), describe_family);
  }
}

}  // namespace faultline::cli
