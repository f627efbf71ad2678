// Pieces of text output that several commands share.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/api/answers.h"

namespace faultline::cli {

/// One line with `text` after `indent` spaces, cut to the terminal's width.
std::string indented_line(std::size_t indent, std::string_view text);

/// One line with a cluster's size, id and title.
std::string describe_cluster_row(const api::Cluster& cluster);

/// A test's rates and durations as a phrase, which holds only numbers from `statistics`.
std::string describe_statistics(const api::TestStatistics& statistics);

/// A change's test, job, evidence and commits, on a few lines.
std::string describe_trend_change(const api::TrendChange& change);

/// "2025-01-31" for "2025-01-31T08:15:00Z".
std::string_view date_part(std::string_view time);

/// The first `count` items, or all of them if there are fewer.
template <typename Item>
std::span<const Item> at_most(std::size_t count, const std::vector<Item>& items) {
  return std::span(items).first(std::min(count, items.size()));
}

}  // namespace faultline::cli
