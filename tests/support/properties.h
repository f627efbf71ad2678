#pragma once

#include <rapidcheck.h>

#include <iostream>

namespace faultline {

/// Checks a RapidCheck property on the same few hundred cases every time, and prints the smallest
/// one that fails.
template <typename Property>
bool holds(Property property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 300;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  if (result.template is<rc::detail::SuccessResult>()) return true;
  rc::detail::printResultMessage(result, std::cerr);
  return false;
}

}  // namespace faultline
