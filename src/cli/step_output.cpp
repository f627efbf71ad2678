#include "cli/step_output.h"

#include <fmt/format.h>
#include <map>

#include "model/text.h"
#include "verdict/markdown.h"

namespace faultline::cli {
namespace {

using Members = std::map<std::uint64_t, std::vector<const Failure*>>;

/// Those with a whole message first.
Members members_of_clusters(std::span<const LogReport> logs) {
  Members members;
  for (const LogReport& log : logs) {
    for (const Failure& failure : log.failures) members[failure.cluster].push_back(&failure);
  }
  for (auto& [cluster, failures] : members) {
    std::ranges::stable_partition(failures, std::not_fn(&Failure::inferred));
  }
  return members;
}

std::string list_of_tests(const std::vector<const Failure*>& failures) {
  constexpr std::size_t max_listed = 5;
  std::string text;
  for (const Failure* failure : std::span(failures).first(std::min(failures.size(), max_listed))) {
    text +=
        fmt::format("- {}line {} of the log\n",
                    failure->test.empty() ? "" : code_span(failure->test) + ", ", failure->line);
  }
  return failures.size() <= max_listed
             ? text
             : text + fmt::format("- and {} more\n", with_commas(failures.size() - max_listed));
}

std::string as_command_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string as_command_property(std::string_view text) {
  return replace_all(replace_all(as_command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string summary_in_markdown(std::span<const LogReport> logs,
                                std::span<const Cluster> clusters) {
  constexpr std::size_t max_clusters = 50;
  Members members = members_of_clusters(logs);
  std::size_t failures = 0;
  for (const auto& [cluster, own] : members) failures += own.size();
  if (failures == 0) return "### faultline: the log shows no failure\n";

  std::string text = fmt::format("### faultline: {} in {}\n", counted(failures, "failure"),
                                 counted(clusters.size(), "cluster"));
  if (std::ranges::any_of(logs, &LogReport::partial)) {
    text += "\nThe log is partial, so more may have failed.\n";
  }
  for (const Cluster& cluster : clusters.first(std::min(clusters.size(), max_clusters))) {
    const Message& message = members[cluster.id].front()->message;
    text += fmt::format("\n**{}**{}\n\n{}{}", counted(cluster.failures, "failure"),
                        message.location.empty() ? "" : " at " + code_span(message.location),
                        code_block(message.text, ""), list_of_tests(members[cluster.id]));
  }
  if (clusters.size() > max_clusters) {
    text += fmt::format("\n{} not shown.\n",
                        counted(clusters.size() - max_clusters, "smaller cluster"));
  }
  if (members.contains(0)) {
    text += "\n**With no message in the log**\n\n" + list_of_tests(members[0]);
  }
  return text;
}

std::string annotations_for(std::span<const LogReport> logs, std::span<const Cluster> clusters) {
  constexpr std::size_t max_annotations = 10;
  Members members = members_of_clusters(logs);
  std::string text;
  for (const Cluster& cluster : clusters.first(std::min(clusters.size(), max_annotations))) {
    const Failure& failure = *members[cluster.id].front();
    std::string title = counted(cluster.failures, "failure");
    if (!failure.test.empty()) {
      title = cluster.failures == 1 ? failure.test : concat({title, ", such as ", failure.test});
    }
    const std::string_view location = failure.message.location;
    const std::size_t colon = location.rfind(':');
    const auto line = colon == npos ? std::nullopt : to_number(location.substr(colon + 1));
    const std::string place =
        line
            ? fmt::format("file={},line={},", as_command_property(location.substr(0, colon)), *line)
            : "";
    text += fmt::format("::{} {}title={}::{}\n",
                        failure.flaky || failure.tolerated ? "warning" : "error", place,
                        as_command_property(title), as_command_data(failure.message.text));
  }
  return text;
}

}  // namespace faultline::cli
