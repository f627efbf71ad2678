// The commands about clusters: cluster, decide and undo.

#include "cli/commands/cluster.h"

#include <fmt/format.h>

#include "cli/api/requests.h"
#include "faultline/error.h"
#include "model/id_prefix.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_clusters(Json clusters) {
  std::string text;
  for (const Json cluster : list_at(clusters, "items")) text += describe_cluster_row(cluster);
  return text.empty() ? "There are no clusters.\n" : text;
}

std::string labelled(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("{:<12}{}\n", label, fit(text, 12));
}

std::string describe_cluster_history(Json cluster) {
  std::string text = describe_cluster_row(cluster);
  for (const auto& [label, pointer] :
       std::initializer_list<std::pair<const char*, const char*>>{{"First seen", "/first_seen"},
                                                                  {"Last seen", "/last_seen"},
                                                                  {"Last good", "/last_good"},
                                                                  {"First bad", "/first_bad"},
                                                                  {"Resolved", "/resolved_at"},
                                                                  {"Note", "/note"},
                                                                  {"Link", "/link"}}) {
    text += labelled(label, text_at(cluster, pointer));
  }
  if (cluster["came_back"].get_bool().value()) {
    text += styled(Style::red, "It came back after it was resolved.") + '\n';
  }
  for (const Json signature : list_at(cluster, "signatures")) {
    text += labelled("Signature",
                     concat({text_at(signature, "/id"), "  ", text_at(signature, "/title")}));
  }
  for (const Json trait : list_at(cluster, "shared")) {
    text += labelled(
        "Shared", fmt::format("{} {}: {} of {} failures, {} of {} passes", text_at(trait, "/kind"),
                              text_at(trait, "/value"), count_at(trait, "failures_with"),
                              count_at(trait, "failures"), count_at(trait, "passes_with"),
                              count_at(trait, "passes")));
  }
  return text;
}

std::string describe_examples(Json cluster) {
  constexpr std::size_t max_days = 7;
  std::string text;
  std::size_t left = list_at(cluster, "days").size();
  for (const Json day : list_at(cluster, "days")) {
    if (left-- <= max_days) {
      text += labelled(text_at(day, "/day"), counted(count_at(day, "failures"), "failure"));
    }
  }
  for (const Json example : list_at(cluster, "examples")) {
    text +=
        labelled(fmt::format("Run {}", count_at(example, "run")),
                 fmt::format("line {}  {}", count_at(example, "line"), text_at(example, "/test")));
  }
  return text;
}

std::string describe_decision(Json decision) {
  const std::string_view undoer = text_at(decision, "/undone/by");
  return fit(fmt::format("Decision {}, by {} at {}{}: {} {}", count_at(decision, "id"),
                         text_at(decision, "/made/by"), text_at(decision, "/made/at"),
                         undoer.empty() ? "" : concat({", undone by ", undoer}),
                         text_at(decision, "/action"), text_at(decision, "/value")),
             0) +
         '\n';
}

std::string describe_decisions(Json decisions) {
  std::string text;
  for (const Json decision : list_at(decisions, "items")) text += describe_decision(decision);
  return text;
}

std::string cluster_path(const Options& options) {
  if (!is_id_prefix(options.subject)) {
    throw Error(Error::Code::invalid,
                "a cluster's id is 16 hexadecimal digits, or at least the first 4, not '" +
                    options.subject + "'");
  }
  return "/clusters/" + options.subject;
}

}  // namespace

std::string describe_cluster_row(Json cluster) {
  return fmt::format("{:>7}  {}  {}\n", with_commas(count_at(cluster, "failures")),
                     text_at(cluster, "/id"), fit(text_at(cluster, "/title"), 27));
}

void run_cluster(const Options& options) {
  if (options.subject.empty()) {
    return show(options,
                ask(options, "GET", "/clusters", {{"limit", std::to_string(options.limit)}}),
                describe_clusters);
  }
  const std::string history = ask(options, "GET", cluster_path(options) + "/history",
                                  {{"limit", std::to_string(options.limit)}});
  show(options, history, describe_cluster_history);
  if (options.json) return;
  simdjson::dom::parser parser;
  const std::string id(text_at(parser.parse(history), "/id"));  // another, after a merge
  show(options, ask(options, "GET", "/clusters/" + id, {{"limit", "3"}}), describe_examples);
  show(options, ask(options, "GET", "/decisions", {{"cluster", id}}), describe_decisions);
}

void run_decide(const Options& options) {
  show(options, ask(options, "POST", cluster_path(options) + "/decisions", options.parameters),
       describe_decision);
}

void run_undo(const Options& options) {
  show(options,
       ask(options, "DELETE", "/decisions/" + std::to_string(options.number), options.parameters),
       describe_decision);
}

}  // namespace faultline::cli
