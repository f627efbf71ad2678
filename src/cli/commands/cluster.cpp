// The commands about clusters: cluster, decide and undo.

#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"

namespace faultline::cli {
namespace {

struct ClusterOptions : ApiOptions {
  /// Empty to list the largest clusters.
  std::string cluster;
  std::uint64_t limit = default_list_limit;
};

Flags cluster_flags(ClusterOptions& options) {
  return project_flags(options) + limit_flag(options.limit) +
         Flags{{"CLUSTER", "", "Its id", &options.cluster}};
}

struct DecideOptions : ApiOptions {
  std::string cluster;
  std::string action;
  std::string value;
  std::string author = current_user();
};

Flags decide_flags(DecideOptions& options) {
  return project_flags(options) + author_flag(options.author) +
         Flags{{"CLUSTER", "", "Its id", &options.cluster, Flag::Count::one},
               {"ACTION", "", "title, note, link, assign, resolve, merge or split", &options.action,
                Flag::Count::one},
               {"VALUE", "",
                "The text; the owner; the cluster to merge into; the signature to split off",
                &options.value}};
}

struct UndoOptions : ApiOptions {
  std::uint64_t decision = 0;
  std::string author = current_user();
};

Flags undo_flags(UndoOptions& options) {
  return project_flags(options) + author_flag(options.author) +
         id_argument("DECISION", options.decision);
}

std::string describe_clusters(const api::Page<api::Cluster>& clusters) {
  std::string text;
  for (const api::Cluster& cluster : clusters.items) text += describe_cluster_row(cluster);
  return text.empty() ? "There are no clusters.\n" : text;
}

/// One line with a label and a value, or nothing if the value is empty.
std::string labelled(std::string_view label, std::string_view value) {
  constexpr std::size_t label_width = 12;
  return value.empty() ? ""
                       : fmt::format("{:<{}}{}\n", label, label_width, fit(value, label_width));
}

std::string describe_breakage(const api::ClusterHistory& history) {
  if (history.first_bad.empty() && !history.failing_since.empty()) {
    return labelled("First bad", "unknown: no stored run shows it passing earlier") +
           labelled("On trunk",
                    concat({history.is_still_failing ? "failing since " : "failed from ",
                            history.failing_since, " or earlier"}));
  }
  std::string first_bad = history.first_bad;
  if (history.commits_between > 0) {
    first_bad += fmt::format(", or up to {} earlier", counted(history.commits_between, "commit"));
  }
  return labelled("Last good", history.last_good) + labelled("First bad", first_bad);
}

std::string describe_cluster_history(const api::ClusterHistory& history) {
  std::string text = describe_cluster_row(history.cluster);
  text += labelled("First seen", history.first_seen);
  text += labelled("Last seen", history.last_seen);
  text += describe_breakage(history);
  if (const Ownership& ownership = history.ownership; !ownership.evidence.empty()) {
    const std::string names = ownership.owners.empty() ? "None" : joined(ownership.owners, ", ");
    text += labelled("Owner", concat({names, ". ", ownership.evidence}));
  }
  text += labelled("Resolved", history.resolved_at);
  text += labelled("Note", history.note);
  text += labelled("Link", history.link);
  if (history.came_back) text += styled(Style::red, "It came back after it was resolved.") + '\n';
  for (const auto& signature : history.signatures) {
    text += labelled("Signature", concat({signature.id, "  ", signature.title}));
  }
  for (const auto& trait : history.shared) {
    text += labelled("Shared", fmt::format("{} {}: {} of {} failures, {} of {} passes", trait.kind,
                                           trait.value, trait.failures_with, trait.failures,
                                           trait.passes_with, trait.passes));
  }
  return text;
}

std::string describe_cluster_failures(const api::ClusterFailures& failures) {
  constexpr std::size_t max_days = 7;
  std::string text;
  for (const auto& day : std::span(failures.days).last(std::min(failures.days.size(), max_days))) {
    text += labelled(day.day, counted(day.failures, "failure"));
  }
  for (const auto& example : failures.examples) {
    text += labelled(fmt::format("Run {}", example.run),
                     fmt::format("line {}  {}", example.line, example.test));
  }
  return text;
}

std::string describe_decision(const api::Decision& decision) {
  std::string state = decision.is_overridden ? ", overridden by a merge" : "";
  if (!decision.undone_by.empty()) state = ", undone by " + decision.undone_by;
  const std::string line =
      fmt::format("Decision {}, by {} at {}{}: {} {}", decision.id, decision.made_by,
                  decision.made_at, state, decision.action, decision.value);
  const bool has_two_parts =
      decision.action == "split" && !is_any_of(decision.other_cluster, {"", decision.cluster});
  const std::string parts = fmt::format("It is in cluster {}, and the rest in {}.",
                                        decision.cluster, decision.other_cluster);
  return fit(line, 0) + '\n' + (has_two_parts ? indented_line(2, parts) : "");
}

std::string describe_decisions(const api::Page<api::Decision>& decisions) {
  std::string text;
  for (const api::Decision& decision : decisions.items) text += describe_decision(decision);
  return text;
}

void run_cluster(const ClusterOptions& options) {
  constexpr int max_examples = 3;
  const Parameters limit{{"limit", std::to_string(options.limit)}};
  if (options.cluster.empty()) {
    return print_answer(options, call_api(options, "GET", "/clusters", limit), describe_clusters);
  }
  const std::string body =
      call_api(options, "GET", cluster_path(options.cluster) + "/history", limit);
  if (options.json) return print_json(body);

  const auto history = api::decode<api::ClusterHistory>(body);
  print(describe_cluster_history(history));
  // If the cluster was merged into another, this is the other's id.
  const std::string& id = history.cluster.id;
  print_answer(
      options,
      call_api(options, "GET", "/clusters/" + id, {{"limit", std::to_string(max_examples)}}),
      describe_cluster_failures);
  print_answer(options, call_api(options, "GET", "/decisions", {{"cluster", id}}),
               describe_decisions);
}

void run_decide(const DecideOptions& options) {
  const std::string body =
      call_api(options, "POST", cluster_path(options.cluster) + "/decisions",
               {{"by", options.author}, {"action", options.action}, {"value", options.value}});
  print_answer(options, body, describe_decision);
}

void run_undo(const UndoOptions& options) {
  const std::string body = call_api(
      options, "DELETE", fmt::format("/decisions/{}", options.decision), {{"by", options.author}});
  print_answer(options, body, describe_decision);
}

}  // namespace

void add_cluster_commands(CommandList& commands) {
  commands.add(
      {"cluster", "Show a cluster's history, or list the largest", "--db ci.db c41d09be4d24f2a9"},
      cluster_flags, run_cluster);
  commands.add({"decide", "Title, note, link, assign, resolve, merge or split a cluster",
                "c41d09be4d24f2a9 title 'The rates table is empty'"},
               decide_flags, run_decide);
  commands.add({"undo", "Undo a decision", "12"}, undo_flags, run_undo);
}

}  // namespace faultline::cli
