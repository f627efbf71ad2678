#include "cli/commands/printing.h"

#include <fmt/core.h>

#include "base/text.h"
#include "model/git_names.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

/// The failure rate. It is a range if runs were left out, since the test may have passed in those.
std::string describe_failure_rate(const api::TestStatistics& statistics) {
  const double highest = 100 * statistics.failure_rate;
  if (statistics.undetermined == 0 || highest == 0) return fmt::format("{:.1f}%", highest);
  const double counted_share = static_cast<double>(statistics.results) /
                               static_cast<double>(statistics.results + statistics.undetermined);
  return fmt::format("{:.1f}% to {:.1f}%", highest * counted_share, highest);
}

}  // namespace

std::string indented_line(std::size_t indent, std::string_view text) {
  return std::string(indent, ' ') + fit(text, indent) + '\n';
}

std::string describe_cluster_row(const api::Cluster& cluster) {
  constexpr std::size_t title_column = 27;
  return fmt::format("{:>7}  {}  {}\n", with_commas(cluster.failures), cluster.id,
                     fit(cluster.title, title_column));
}

std::string describe_statistics(const api::TestStatistics& statistics) {
  if (statistics.results == 0) return "no passes or failures";
  std::string text =
      fmt::format("failed {} and flaked {:.1f}% of {}", describe_failure_rate(statistics),
                  100 * statistics.flake_rate, counted(statistics.results, "result"));
  if (statistics.inferred_passes > 0) {
    text += fmt::format(", {} inferred", with_commas(statistics.inferred_passes));
  }
  if (const auto& durations = statistics.durations) {
    text +=
        fmt::format("; median {} ms, slowest {} ms", durations->median_ms, durations->slowest_ms);
  }
  return text;
}

std::string describe_trend_change(const api::TrendChange& change) {
  const std::string job = concat({change.job, " ", change.platform});
  const std::string_view place = trim(job).empty() ? "no job" : trim(job);
  const std::string heading = change.test.empty() ? concat({"Most tests of ", place})
                                                  : concat({change.test, " in ", place});
  const std::string range =
      change.commits_in_range == 1
          ? concat({"at commit ", short_commit(change.first_after)})
          : fmt::format("within the {} {}..{}", counted(change.commits_in_range, "commit"),
                        short_commit(change.last_before), short_commit(change.first_after));
  return fmt::format("{}\n  {}\n  {}, tested on {}\n", styled(Style::bold, fit(heading, 0)),
                     change.sentence, fit(range, 0), date_part(change.at));
}

std::string_view date_part(std::string_view time) { return before(time, "T"); }

}  // namespace faultline::cli
