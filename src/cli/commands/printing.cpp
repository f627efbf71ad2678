#include "cli/commands/printing.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/terminal.h"

namespace faultline::cli {

std::string indented_line(std::size_t indent, std::string_view text) {
  return std::string(indent, ' ') + fit(text, indent) + '\n';
}

std::string describe_cluster_row(const api::Cluster& cluster) {
  constexpr std::size_t title_column = 27;
  return fmt::format("{:>7}  {}  {}\n", with_commas(cluster.failures), cluster.id,
                     fit(cluster.title, title_column));
}

std::string_view date_part(std::string_view time) { return before(time, "T"); }

}  // namespace faultline::cli
