#include "model/trend.h"

#include <algorithm>
#include <array>

namespace faultline {
namespace {

constexpr std::array<std::string_view, 3> trend_kind_names{"duration", "flakes", "job"};

}  // namespace

std::string_view name_of(TrendChange::Kind kind) {
  return trend_kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<TrendChange::Kind> trend_kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(trend_kind_names, name);
  if (found == trend_kind_names.end()) return std::nullopt;
  return static_cast<TrendChange::Kind>(found - trend_kind_names.begin());
}

}  // namespace faultline
