#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <string>

#include "store/db/connection.h"

namespace faultline {

/// The ids as one SQL parameter, which the statement reads with `json_each(?)`.
inline std::string json_array_of(std::span<const RowId> ids) {
  return fmt::format("[{}]", fmt::join(ids, ","));
}

}  // namespace faultline
