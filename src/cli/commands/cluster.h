#pragma once

#include <string>

#include "base/json.h"

namespace faultline::cli {

/// One line: its size, id and title.
std::string describe_cluster_row(Json cluster);

}  // namespace faultline::cli
