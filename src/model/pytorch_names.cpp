#include "model/pytorch_names.h"

#include <string>

#include "base/pattern.h"
#include "base/text.h"
#include "model/test_names.h"

namespace faultline {

std::string_view without_dtype_suffix(std::string_view method) {
  static const Pattern suffix{std::string(dtype_suffix_expression)};
  if (const auto found = suffix.find(method)) method.remove_suffix((*found)[0].size());
  return method;
}

bool is_disabled_by(std::string_view test, std::string_view disabled) {
  const std::string_view method = test_leaf(test);
  test.remove_suffix(method.size());
  if (!consume_suffix(test, ".")) return false;
  const std::string_view disabled_class = consume_until(disabled, ".");
  return test_leaf(test).starts_with(disabled_class) &&
         (method == disabled || without_dtype_suffix(method) == disabled);
}

bool is_pytorch_system(std::string_view name) {
  return is_any_of(name, {"linux", "mac", "macos", "win", "windows"});
}

bool is_pytorch_configuration(std::string_view name) {
  return is_any_of(name, {"asan", "dynamo", "dynamo_wrapped", "inductor", "rocm", "slow", "xpu"});
}

}  // namespace faultline
