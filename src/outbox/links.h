// Links into the dashboard, whose address is `dashboard`. They must match the routes in
// src/web/lib/route.ts.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "faultline/report.h"

namespace faultline {

inline std::string link_to_view(std::string_view dashboard, std::string_view route) {
  consume_suffix(dashboard, "/");
  return concat({dashboard, "/#", route});
}

inline std::string link_to_line(std::string_view dashboard, std::int64_t run, LineNumber line) {
  return link_to_view(dashboard,
                      concat({"/runs/", std::to_string(run), "/log?line=", std::to_string(line)}));
}

inline std::string link_to_cluster(std::string_view dashboard, std::uint64_t cluster) {
  return link_to_view(dashboard, "/clusters/" + format_id(cluster));
}

}  // namespace faultline
